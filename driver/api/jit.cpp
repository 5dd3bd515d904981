// The public Jit: a module becomes an object, the object an image, and the image pages of this
// process. They are filled while they cannot be executed, and then become read-only.

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <set>

#include "driver/api/state.h"
#include "driver/load/elf_file.h"
#include "driver/load/image.h"
#include "driver/load/thread_data.h"
#include "mir/support/text.h"

extern "C" {
void __register_frame(void* table);
void __deregister_frame(void* table);

// gdb reads this list of objects whenever the function is called. Other compilers in the process
// may define the same two.
struct jit_code_entry {
  jit_code_entry* next;
  jit_code_entry* previous;
  const char* object;
  uint64_t size;
};
struct jit_descriptor {
  uint32_t version;
  enum : uint32_t { kNothing, kAdded, kRemoved } action;
  jit_code_entry* changed;
  jit_code_entry* first;
};
[[gnu::weak, gnu::visibility("default")]] jit_descriptor __jit_debug_descriptor = {1, {}, {}, {}};
[[gnu::weak, gnu::visibility("default"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}
}

namespace minicc::api {

namespace {

/// An object that a debugger knows of, for as long as this lives.
class DebuggedObject {
 public:
  DebuggedObject(std::string object, const Image& image, const char* base)
      : object_(std::move(object)) {
    std::span<const Elf64_Shdr> sections = ElfFile(object_).sections();
    for (auto [number, offset] : image.sectionsOfFirstObject)
      const_cast<Elf64_Shdr&>(sections[number]).sh_addr = reinterpret_cast<uint64_t>(base + offset);
    std::scoped_lock lock(mutex);
    entry_ = {std::exchange(__jit_debug_descriptor.first, &entry_), nullptr, object_.data(),
              object_.size()};
    if (entry_.next) entry_.next->previous = &entry_;
    announce(jit_descriptor::kAdded);
  }
  DebuggedObject(const DebuggedObject&) = delete;
  DebuggedObject& operator=(const DebuggedObject&) = delete;
  ~DebuggedObject() {
    std::scoped_lock lock(mutex);
    (entry_.previous ? entry_.previous->next : __jit_debug_descriptor.first) = entry_.next;
    if (entry_.next) entry_.next->previous = entry_.previous;
    announce(jit_descriptor::kRemoved);
  }

 private:
  void announce(decltype(jit_descriptor::action) action) {
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.changed = &entry_;
    __jit_debug_register_code();
  }

  static inline std::mutex mutex;
  std::string object_;
  jit_code_entry entry_{};
};

[[noreturn]] void failToMap() {
  throw Error(concat("cannot get memory for code: ", std::strerror(errno)));
}

struct Unmap {
  size_t size;
  void operator()(char* pages) const { munmap(pages, size); }
};

class LoadedModule {
 public:
  using Pointer = std::shared_ptr<LoadedModule>;

  /// `imports` has an address for each of the image's, and `used` has the modules that those are
  /// in.
  LoadedModule(const Image& image, std::span<const void* const> imports, std::set<Pointer> used)
      : used_(std::move(used)), destructors_(image.destructors), unwindTable_(image.unwindTable) {
    void* start =
        mmap(nullptr, image.data.end, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) failToMap();
    pages_ = {static_cast<char*>(start), Unmap{image.data.end}};
    std::ranges::copy(image.bytes, base());
    for (auto [offset, import, addend] : image.addresses) {
      uint64_t address = reinterpret_cast<uint64_t>(import ? imports[*import] : start) + addend;
      std::memcpy(base() + offset, &address, sizeof address);
    }
    if (mprotect(start, image.code.size(), PROT_READ | PROT_EXEC) != 0 ||
        mprotect(base() + image.constants.begin, image.constants.size(), PROT_READ) != 0) {
      failToMap();
    }
    __register_frame(base() + unwindTable_.begin);
  }
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule() {
    std::span<Procedure> destructors = proceduresIn(destructors_);
    std::for_each(destructors.rbegin(), destructors.rend(), [](Procedure each) { each(); });
    __deregister_frame(base() + unwindTable_.begin);
  }

  using Procedure = void (*)();
  char* base() const { return pages_.get(); }
  std::span<Procedure> proceduresIn(Image::Range range) const {
    return {reinterpret_cast<Procedure*>(base() + range.begin), range.size() / sizeof(Procedure)};
  }

  std::vector<std::string> names;
  std::optional<DebuggedObject> debugged;

 private:
  std::set<Pointer> used_;
  Image::Range destructors_, unwindTable_;
  std::unique_ptr<char, Unmap> pages_;
};

}  // namespace

struct Jit::State {
  struct Definition {
    const void* address;
    Code code;  ///< Of no module, if it is the host's.
  };

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    while (!modules.empty()) modules.erase(std::prev(modules.end()));
  }

  const Definition* find(std::string_view name) const {
    auto found = symbols.find(name);
    return found == symbols.end() ? nullptr : &found->second.back();
  }

  /// Adds the module that has the symbol, if any, to `used`.
  const void* resolve(const Image::Import& import, std::set<LoadedModule::Pointer>& used) {
    if (std::scoped_lock lock(mutex); const Definition* definition = find(import.name)) {
      if (definition->code != Code()) used.insert(modules.at(definition->code));
      return definition->address;
    }
    void* address = dlsym(RTLD_DEFAULT, import.name.c_str());
    if (address || import.isWeak) return address;
    throw Error(concat("'", import.name, "' is defined neither by a module nor by the host"));
  }

  std::mutex mutex;
  std::map<std::string, std::vector<Definition>, std::less<>> symbols;  ///< The latest is last.
  std::map<Code, LoadedModule::Pointer> modules;
};

Jit::Jit() : state_(std::make_unique<State>()) {}
Jit::Jit(Jit&& other) noexcept = default;
Jit& Jit::operator=(Jit&& other) noexcept = default;
Jit::~Jit() = default;

Jit::State& Jit::state() const {
  if (!state_) throw Error("the Jit has been moved");
  return *state_;
}

void Jit::define(std::string_view name, const void* address) {
  std::scoped_lock lock(state().mutex);
  state_->symbols[std::string(name)].push_back({address, Code()});
}

Code Jit::add(Module&& module, const Options& options) {
  Access::ModuleState& built = Access::stateOf(module);
  built.module.isUnlinked = true;
  withPublicErrors(built.sources, [&] { emulateThreadData(built.module); });
  std::string object = std::move(module).compile(Output::Object, options);
  Image image = withPublicErrors(SourceManager(), [&] {
    std::string_view bytes = object;
    return linkImage({&bytes, 1});
  });
  std::vector<const void*> imports;
  std::set<LoadedModule::Pointer> used;
  imports.reserve(image.imports.size());
  for (const Image::Import& import : image.imports)
    imports.push_back(state().resolve(import, used));
  auto loaded = std::make_shared<LoadedModule>(image, imports, std::move(used));
  if (options.debugInfo) loaded->debugged.emplace(std::move(object), image, loaded->base());
  for (LoadedModule::Procedure constructor : loaded->proceduresIn(image.constructors))
    constructor();

  Code code{newSerial()};
  std::scoped_lock lock(state().mutex);
  state_->modules[code] = loaded;
  for (const auto& [name, offset] : image.exports)
    state_->symbols[loaded->names.emplace_back(name)].push_back({loaded->base() + offset, code});
  return code;
}

void* Jit::find(std::string_view name) const {
  std::scoped_lock lock(state().mutex);
  const State::Definition* definition = state_->find(name);
  return definition ? const_cast<void*>(definition->address) : nullptr;
}

void Jit::remove(Code code) {
  LoadedModule::Pointer removed;  // outlives the lock, since its destructors may call back
  std::scoped_lock lock(state().mutex);
  auto node = state_->modules.extract(code);
  if (!node) throw Error("the Jit has no such module");
  removed = std::move(node.mapped());
  for (const std::string& name : removed->names) {
    std::vector<State::Definition>& definitions = state_->symbols[name];
    std::erase_if(definitions, [&](const State::Definition& each) { return each.code == code; });
    if (definitions.empty()) state_->symbols.erase(name);
  }
}

}  // namespace minicc::api
