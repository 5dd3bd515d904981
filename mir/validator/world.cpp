// An outside call is an event. It sees its arguments and all that has been written to shared
// memory, then changes that memory and returns whatever the input says.
//
// The function's own objects have other addresses in each version, so the outside never sees one.
// It sees a name, made from the event and the place where the pointer was found, and the contents.

#include "mir/validator/world.h"

#include <algorithm>

#include "mir/interpreter/library.h"
#include "mir/ir/math_functions.h"

namespace minicc::validator {

using namespace interpreter;

namespace {

constexpr uint64_t kWord = 8;
/// How many bytes a run may copy, fill or put to use, for each step that it may take.
constexpr uint64_t kBytesPerStep = 32;
/// Room on the stack for the further arguments of a variadic function.
constexpr uint64_t kVariadicBytes = 256;
/// The index of a run's first object is this times its layout.
constexpr uint32_t kLayoutDistance = 1 << 22;
/// Long doubles are shown as a class of registers after the others.
constexpr auto kFloatStack = RegisterClass(kRegisterClassCount);

// Passes may remove, add or see through calls of these, so they are no events.
constexpr std::string_view kRunFunctions[] = {
    "memcpy", "memmove", "memset", "memcmp", "memchr", "strlen", "strcmp", "strncmp", "abs",
    "labs",   "llabs",   "fabs",   "fabsf",  "sqrt",   "sqrtf",  "malloc", "calloc"};

bool isMathFunction(std::string_view name) {
  if (name.ends_with('f')) name.remove_suffix(1);
  return std::ranges::count(kMathOfOne, name) || std::ranges::count(kMathOfTwo, name);
}

constexpr RegisterClass kClasses[] = {RegisterClass::Integer, RegisterClass::Float};

/// The further words of a vector are named as registers that no argument takes.
size_t turnOfWord(size_t turn, size_t word) { return turn + word * kMaxRegisters; }

}  // namespace

World::World(const Target& target, const Processor& processor)
    : processor_(processor), machine_(target, processor, *this), outside_(machine_, run_) {
  machine_.watcher = this;
  machine_.nans = Nans::Arbitrary;
}

void World::run(const Run& run, const Signature& signature, Guide* guide) {
  run_ = run;
  guide_ = guide;
  run.outcome->clear();
  outside_.reset();
  machine_.reset();
  machine_.memory.reset(&outside_, run.layout * kLayoutDistance);
  machine_.memory.allowance = run.mostSteps * kBytesPerStep;
  try {
    showResults(signature, machine_.run(run.version->function(), makeArguments(signature)));
    finishEvent({Event::Return});
  } catch (Failure& failure) {
    run.outcome->failure = std::move(failure);
  } catch (const Trapped&) {
    run.outcome->events.push_back({.kind = Event::Trap,
                                   .sightingsEnd = run.outcome->sightings.size(),
                                   .volatilesEnd = run.outcome->volatiles.size()});
  }
}

void World::willExecute(const Function& function, const Instruction& instruction) {
  if (++run_.outcome->steps > run_.mostSteps) throw Failure{"it does not end", true};
  bool beginsBlock = !instruction.previous || instruction.previous->isPhi();
  if (guide_ && beginsBlock && &function == &run_.version->function()) {
    guide_->entered(instruction.block);
  }
  if (run_.isOriginal && instruction.opcode == Opcode::PointerAdd) {
    Scalar pointer = machine_.input(0);
    Scalar offset = machine_.input(1);
    bool isObject =
        regionOf(pointer.bits) < Region::Lent || machine_.memory.wasAllocated(pointer.bits);
    if (isObject && !(pointer.undefined | offset.undefined) &&
        Memory::indexOf(pointer.bits) != Memory::indexOf(pointer.bits + offset.bits)) {
      throw Failure{"a pointer leaves its object"};
    }
  }
}

void World::compared(Scalar a, Scalar b, uint32_t number) {
  if (!guide_ || &machine_.function() != &run_.version->function()) return;
  guide_->compared(machine_.instruction(), number, a.bits, b.bits);
}

const Function* World::bodyAt(uint64_t address) {
  SymbolId symbol = run_.setting->idAt(address);
  const Version* body = run_.setting->bodyOf(symbol);
  if (!body || Memory::offsetOf(address) != 0) return nullptr;
  run_.outcome->skippedCallee |= !run_.entersCallees;
  if (!run_.entersCallees) return nullptr;
  return &(symbol == run_.version->function().symbol ? run_.version : body)->function();
}

Transfer World::makeArguments(const Signature& signature) {
  const Function& function = run_.version->function();
  Transfer arguments;
  auto add = [&](Type type, bool isRestrict) {
    size_t turn = arguments.inRegisters(classOf(type)).size();
    if (isRestrict && type == Type::I64)
      return arguments.add({{addressIn(Region::Restricted, turn)}});
    if (isVector(type)) {
      Vector value = kArbitraryVector;
      for (size_t i = 0; i < wordsIn(type); ++i) {
        Cell cell = {registerAddress(classOf(type), turnOfWord(turn, i)), 0, kWord, Type::I64};
        value[i] = {outside_.read(cell, Role::Unknown)};
      }
      return arguments.add(Argument::of(value, type));
    }
    // Before aggregates are split, this may ask about the wrong parameter. It is only a guess.
    Role role = Role::Unknown;
    size_t seen = 0;
    for (const Operand& def : function.parameters().defs()) {
      if (classOf(def.type) == classOf(type) && seen++ == turn)
        role = run_.version->roleOf(def.value());
    }
    Cell cell = {registerAddress(classOf(type), turn), 0, uint8_t(sizeOf(type)), type};
    arguments.add({{outside_.read(cell, role)}, type});
  };

  Placer placer = Placer::before(signature, function.target(), processor_);
  if (placer.taken[0]) add(Type::I64, true);
  for (const Parameter& parameter : signature.parameters) {
    Placer::Place place = placer.place(parameter);
    for (const Passing::Piece& piece : place.passing.pieces())
      add(piece.type, parameter.isRestrict);
  }
  for (Type type : {Type::I64, Type::F64}) {
    size_t count = function.target().argumentRegisters[unsigned(classOf(type))].size();
    while (signature.isVariadic && arguments.inRegisters(classOf(type)).size() < count)
      add(type, false);
  }
  if (uint64_t size = placer.stackSize + (signature.isVariadic ? kVariadicBytes : 0)) {
    arguments.stack = machine_.memory.allocate(size, Storage::Stack, "the arguments on the stack");
    machine_.memory.objectAt(arguments.stack)->movedTo = addressIn(Region::Lent, 0);
  }
  return arguments;
}

Transfer World::callOutside(uint64_t address, const Transfer& arguments) {
  const Symbol* symbol = run_.setting->symbolAt(address);
  if (symbol ? symbol->kind != SymbolKind::Function : regionOf(address) != Region::Open) {
    throw Failure{"what is called is not a function"};
  }
  std::string_view name = symbol && !symbol->isDefined ? symbol->name : "";
  if (std::ranges::count(kRunFunctions, name)) return callLibrary(machine_, name, arguments);
  machine_.floatStack.reset(2);
  if (run_.setting->isPure(address) || isMathFunction(name)) {
    return callPure(address, arguments);
  }
  if (run_.isOriginal && !symbol && !machine_.function().writesMemory(machine_.instruction())) {
    throw Failure{"the interpreter cannot make up a pure function for an indirect call", true};
  }

  uint32_t shape = arguments.isVariadic;
  for (RegisterClass registerClass : kClasses) {
    std::span<const Argument> given = arguments.inRegisters(registerClass);
    for (size_t i = 0; i < given.size(); ++i) show(i, given[i]);
    shape = shape << 8 | given.size();
  }
  if (const Memory::Object* stack = machine_.memory.objectAt(arguments.stack)) {
    showObject(*stack, addressIn(Region::Lent, 1));
  }
  finishEvent({Event::Call, address, shape});
  if (run_.outcome->events.size() >= run_.mostEvents)
    throw Failure{"it makes too many calls", true};
  outside_.forget();
  return makeResults(outside_.epoch());
}

/// The results depend on the arguments alone, which suits a function that may read memory too.
Transfer World::callPure(uint64_t address, const Transfer& arguments) {
  uint64_t key = address;
  for (RegisterClass registerClass : kClasses) {
    for (auto [scalar, type, upper] : arguments.inRegisters(registerClass)) {
      if (scalar.as(type).undefined || isVector(type)) return {};
      bool isOwn = machine_.memory.wasAllocated(scalar.bits);
      key = combined(key, isOwn ? Memory::offsetOf(scalar.bits) : scalar.bits);
    }
  }
  return makeResults(key | uint64_t{1} << 63);
}

/// Fills every result register, since a tail call does not say which of them its caller wants.
Transfer World::makeResults(uint64_t epoch) {
  constexpr unsigned kResultsOfOneClass = 2;
  const Instruction& call = machine_.instruction();
  Transfer results;
  auto add = [&](Type type, const Operand* wanted) {
    size_t turn = results.inRegisters(classOf(type)).size();
    if (isVector(type)) type = Type::F64;
    Cell cell = {registerAddress(classOf(type), turn), epoch, uint8_t(sizeOf(type)), type};
    if (wanted) outside_.read(cell, outside_.runningVersion().roleOf(wanted->value()));
    cell.size = kWord;
    cell.bits = combined(cell.address, epoch) % 4;
    run_.input->set(cell);
    Scalar word = {cell.bits};
    results.add(Argument::of({word, word, word, word}, isFloat(type) ? Type::V256 : Type::I64));
  };
  for (const Operand& def : call.defs()) add(def.type, &def);
  for (Type type : {Type::I64, Type::F64}) {
    while (results.inRegisters(classOf(type)).size() < kResultsOfOneClass) add(type, nullptr);
  }
  return results;
}

void World::showResults(const Signature& signature, const Transfer& results) {
  size_t turns[kRegisterClassCount] = {};
  auto showNext = [&](Type type) {
    std::span<const Argument> given = results.inRegisters(classOf(type));
    size_t turn = turns[unsigned(classOf(type))]++;
    if (turn < given.size())
      show(turn, {given[turn].scalar.inRegister(type), type, given[turn].upper});
  };
  for (const Parameter& result : signature.results) {
    Passing passing = processor_.passingOf(result);
    for (const Passing::Piece& piece : passing.pieces()) showNext(piece.type);
    if (passing.where == Passing::Memory) showNext(Type::I64);
    if (passing.where != Passing::FloatStack) continue;
    uint64_t scratch = machine_.memory.allocate(sizeOf(Type::F80), Storage::Stack, "the result");
    for (uint64_t half = 0; half < result.aggregate->size / kWord; ++half) {
      if (half % 2 == 0) storeF80(machine_.memory, scratch, machine_.floatStack.pop());
      show(kFloatStack, half, machine_.memory.load(scratch + half % 2 * kWord, kWord));
    }
  }
}

void World::show(size_t turn, const Argument& argument) {
  for (size_t i = 0; i < wordsIn(argument.type); ++i)
    show(classOf(argument.type), turnOfWord(turn, i), argument.whole()[i]);
}

void World::show(RegisterClass registerClass, size_t turn, Scalar value) {
  run_.outcome->sightings.push_back(
      {registerAddress(registerClass, turn), value, UINT64_MAX, false});
}

void World::showObject(const Memory::Object& object, uint64_t name) {
  std::vector<Sighting>& sightings = run_.outcome->sightings;
  if (object.movedTo) return outside_.showLent(object.movedTo, name, sightings);
  for (size_t start = 0; start < object.bytes.size(); start += kWord) {
    Scalar word = {0, UINT64_MAX};
    for (size_t i = 0; i < kWord && start + i < object.bytes.size(); ++i) {
      word.bits |= uint64_t{object.bytes[start + i].bits} << 8 * i;
      word.undefined ^= uint64_t{uint8_t(~object.bytes[start + i].undefined)} << 8 * i;
    }
    if (~word.undefined) sightings.push_back({name + start, word, UINT64_MAX, false});
  }
}

void World::finishEvent(Event event) {
  Outcome& outcome = *run_.outcome;
  size_t first = outcome.events.empty() ? 0 : outcome.events.back().sightingsEnd;
  outside_.takeChanges(outcome.sightings);
  exposed_.clear();
  for (size_t i = first; i < outcome.sightings.size(); ++i) exposeTarget(i);
  std::ranges::sort(std::span(outcome.sightings).subspan(first), {}, &Sighting::address);
  event.sightingsEnd = outcome.sightings.size();
  event.volatilesEnd = outcome.volatiles.size();
  outcome.events.push_back(event);
}

/// If the sighting is a pointer to an object of the function's own, the outside now reaches that.
void World::exposeTarget(size_t index) {
  Sighting& sighting = run_.outcome->sightings[index];
  uint64_t pointer = sighting.value.bits;
  if (sighting.value.undefined || !machine_.memory.wasAllocated(pointer)) return;
  sighting.changed = UINT64_MAX;
  Memory::Object* object = machine_.memory.objectAt(pointer);
  if (!object) {
    sighting.value.undefined = UINT64_MAX;  // it dangles
    return;
  }
  bool isNew = object->storage == Storage::Heap ? !object->movedTo
                                                : !std::ranges::count(exposed_, object->movedTo);
  uint64_t name = !isNew
                      ? object->movedTo
                      : addressIn(object->storage == Storage::Heap ? Region::Given : Region::Lent,
                                  combined(sighting.address, outside_.epoch()));
  sighting.value.bits = name + Memory::offsetOf(pointer);
  if (!isNew) return;
  showObject(*object, name);
  object->movedTo = exposed_.emplace_back(name);
}

}  // namespace minicc::validator
