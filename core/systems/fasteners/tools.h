/// Tools at work on joints.
#pragma once

#include "core/base/module.h"
#include "core/matter/parts/structure.h"

/// One tool's work on the joint between two parts.
typedef struct {
    uint32_t parts[2];
    rbl_tool tool;
    uint32_t steps, done; ///< That it takes in all, and that have passed.
} rbl_tool_task;

/// All zeros, and a structure, is ready for use.
typedef struct {
    rbl_structure *structure;
    RBL_ARRAY(rbl_tool_task) tasks; ///< Oldest first.
} rbl_tools;

extern const rbl_module rbl_tools_module;

/// The definition has been checked.
rbl_disassembly rbl_tools_start(rbl_tools *tools, const rbl_disassemble_def *def);
