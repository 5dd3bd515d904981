#pragma once

#include "passes/pass.h"

namespace minicc {

/// Simplifies instructions, merges equal ones, decides branches, and removes what is then dead.
void fold(Function& function, PassContext& context);

/// The same, and replaces loads by values that are already at hand.
void numberValues(Function& function, PassContext& context);

/// Answers the questions that are still open, and folds what depended on them.
Changed settleQuestions(Function& function, PassContext& context);

/// The same as fold, with the rules that suit the machine but would hinder other passes.
void foldForMachine(Function& function, PassContext& context);

}  // namespace minicc
