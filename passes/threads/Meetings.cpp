#include "passes/threads/Meetings.h"

#include "passes/Attributes.h"
#include "passes/Primitives.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace vx {
namespace {

struct Family {
  StringLiteral prefix;
  Meeting meeting;
  std::optional<unsigned> maskOperand;
};

constexpr Family kFamilies[] = {
    {"llvm.nvvm.bar.warp.sync", Meeting::Lanes, 0},
    {"llvm.nvvm.shfl.sync.", Meeting::Lanes, 0},
    {"llvm.nvvm.vote.all.sync", Meeting::Lanes, 0},
    {"llvm.nvvm.vote.any.sync", Meeting::Lanes, 0},
    {"llvm.nvvm.vote.uni.sync", Meeting::Lanes, 0},
    {"llvm.nvvm.vote.ballot.sync", Meeting::Lanes, 0},
    {"llvm.nvvm.match.", Meeting::Lanes, 0},
    {"llvm.nvvm.redux.sync.", Meeting::Lanes, 1},
    {"llvm.nvvm.barrier.cta.", Meeting::Block, std::nullopt},
};

/// The parts of a name that make no difference to pairing, and what stands for them.
constexpr std::pair<StringLiteral, StringLiteral> kSynonyms[] = {{".f32", ".i32"},
                                                                 {".aligned", ""}};

const Family *findFamily(const Value &callee) {
  for (const Family &family : kFamilies)
    if (callee.getName().starts_with(family.prefix))
      return &family;
  return nullptr;
}

} // namespace

std::optional<Meeting> meetingOf(const Function &callee) {
  if (const Family *family = findFamily(callee))
    return family->meeting;
  const bool isOurs = callee.isTargetIntrinsic() || callee.hasFnAttribute(kFromLibrary);
  const StringRef name = callee.getName();
  if (isOurs && callee.isConvergent() && (name.contains("mma") || name.contains("matrix")))
    return Meeting::WholeWarp;
  if (name == kProductStep || name == kSoftwareStep)
    return Meeting::WholeWarp;
  return std::nullopt;
}

std::optional<Meeting> meetingOf(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  // The headers name the structs of the library's functions differently, so the types may differ.
  const auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee ? meetingOf(*callee) : std::nullopt;
}

Value *memberMask(const CallBase &meeting) {
  const Family *family = findFamily(*meeting.getCalledOperand());
  if (family && family->maskOperand)
    return meeting.getArgOperand(*family->maskOperand);
  return Constant::getAllOnesValue(Type::getInt32Ty(meeting.getContext()));
}

bool holdsWholeWarp(const Value &value) {
  const auto *mask =
      meetingOf(value) ? dyn_cast<Constant>(memberMask(cast<CallBase>(value))) : nullptr;
  return mask && mask->isAllOnesValue();
}

Intrinsic::ID operationOf(const CallBase &meeting) {
  if (meetingOf(meeting) == Meeting::WholeWarp)
    return Intrinsic::nvvm_bar_warp_sync;
  std::string name = meeting.getCalledFunction()->getName().str();
  for (const auto &[part, synonym] : kSynonyms)
    if (const size_t position = name.find(part); position != std::string::npos)
      name.replace(position, part.size(), synonym);
  if (name.starts_with("llvm.nvvm.shfl.") && !name.ends_with('p'))
    name += 'p';
  return Intrinsic::lookupIntrinsicID(name);
}

} // namespace vx
