// What the public classes tell debuggers: places, scopes, variables and their types.

#include "driver/api/state.h"

namespace minicc::api {

namespace {

using Kind = DebugTypeKind;
/// In the order of the public enumeration.
constexpr Kind kKinds[] = {Kind::Boolean, Kind::Signed,  Kind::Unsigned, Kind::UnsignedChar,
                           Kind::Float,   Kind::Pointer, Kind::Array,    Kind::Struct,
                           Kind::Union,   Kind::Enum,    Kind::Typedef};

}  // namespace

DebugInfo& Module::State::debugInfo() {
  if (!module.debugInfo) module.debugInfo = std::make_unique<DebugInfo>();
  return *module.debugInfo;
}

DebugTypeId Module::State::debugTypeOf(DebugType type) const {
  if (Access::ownerOf(type) == 0) return {};
  if (Access::ownerOf(type) != serial) throw Error("a DebugType belongs to another module");
  return DebugTypeId(Access::indexOf(type));
}

DebugType Module::debugType(DebugKind kind, std::string_view name, uint64_t size, DebugType base) {
  State& state = Access::stateOf(*this);
  minicc::DebugType type{lookUp(kKinds, kind), state.module.keep(name), size,
                         state.debugTypeOf(base)};
  if (kind == DebugKind::Array) type.count = size;
  return Access::makeHandle<DebugType>(state.debugInfo().types.add(type).index(), state.serial);
}

void Module::addMember(DebugType owner, std::string_view name, DebugType type, int64_t number,
                       uint32_t bitWidth) {
  State& state = Access::stateOf(*this);
  DebugTypeId id = state.debugTypeOf(owner);
  DebugTypeKind kind = id ? state.debugInfo().types[id].kind : Kind::Typedef;
  if (kind != Kind::Struct && kind != Kind::Union && kind != Kind::Enum)
    throw Error("only a Struct, a Union or an Enum has members");
  if (kind != Kind::Enum) checkSize(number, 1);
  state.debugInfo().types[id].members.push_back(
      {state.module.keep(name), state.debugTypeOf(type),
       kind == Kind::Enum || bitWidth ? number : 8 * number, bitWidth});
}

void Module::describeData(Value data, std::string_view name, DebugType type) {
  State& state = Access::stateOf(*this);
  DebugInfo& info = state.debugInfo();
  info.globals.push_back(info.variables.add({.name = state.module.keep(name),
                                             .type = state.debugTypeOf(type),
                                             .symbol = state.symbolAt(data).symbol()}));
}

Location FunctionState::newLocation() {
  return owner.sources.makeLocation(position.file, position.line, position.column);
}

DebugFunction& FunctionState::description() {
  std::vector<DebugFunction>& all = owner.debugInfo().functions;
  if (!descriptionIndex) {
    descriptionIndex = all.size();
    all.push_back({function.symbol, function.name(), {}, function.location, {DebugScope()}});
  }
  return all[*descriptionIndex];
}

void Function::setSourceFile(std::string_view path) {
  FunctionState& self = FunctionState::of(this);
  self.position.file = self.owner.module.keep(path);
}

void Function::setLocation(uint32_t line, uint32_t column) {
  FunctionState& self = FunctionState::of(this);
  self.position = {self.position.file, line, column};
  self.builder.location = self.newLocation();
  if (!self.function.location)
    self.function.location = self.function.parameters().location = self.builder.location;
}

void Function::describe(std::string_view name, DebugType result) {
  FunctionState& self = FunctionState::of(this);
  DebugFunction& described = self.description();
  described.name = self.owner.module.keep(name);
  described.location = self.builder.location;
  described.type = self.owner.debugInfo().types.add(
      {.kind = DebugTypeKind::Function, .base = self.owner.debugTypeOf(result)});
}

void Function::describeVariable(Value place, std::string_view name, DebugType type,
                                bool isParameter) {
  FunctionState& self = FunctionState::of(this);
  if (!self.operand(place).isSlot()) {
    Value value = std::exchange(place, variable(place.type()));
    store(value, place);
  }
  Slot& slot = self.function.slots[self.slots({place})[0]];
  slot.variable.id = self.owner.debugInfo().variables.add({.name = self.owner.module.keep(name),
                                                           .type = self.owner.debugTypeOf(type),
                                                           .location = self.builder.location,
                                                           .isParameter = isParameter,
                                                           .alignment = slot.alignment});
  self.description().scopes[isParameter ? 0 : self.scope].variables.push_back(slot.variable.id);
}

void Function::openScope() {
  FunctionState& self = FunctionState::of(this);
  std::vector<DebugScope>& scopes = self.description().scopes;
  self.builder.location = self.newLocation();
  scopes.push_back({self.builder.location, {}, std::exchange(self.scope, scopes.size())});
}

void Function::closeScope() {
  FunctionState& self = FunctionState::of(this);
  if (self.scope == 0) self.fail("no scope is open");
  DebugScope& closed = self.description().scopes[self.scope];
  closed.end = self.newLocation();
  self.scope = closed.parent;
  self.builder.location = self.newLocation();
}

}  // namespace minicc::api
