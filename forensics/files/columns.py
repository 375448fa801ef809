"""Which column holds which part of a step, where its name makes that obvious."""

from collections.abc import Iterable, Mapping

from forensics.records.words import plain_name

_NAMES = {
    "thought": (
        "thought",
        "raw_response raw_reply raw_output raw_completion raw_text",
        "response reply completion output generation generated_text response_text output_text thoughts "
        "model_response model_reply model_output llm_response llm_reply llm_output assistant",
        "reasoning text content",
    ),
    "action": (
        "action",
        "executed executed_action action_executed action_taken parsed_action extracted_action",
        "parsed parsed_answer extracted_answer pred prediction",
        "tool_call tool_calls function_call tool_name model_answer parsed_output",
    ),
    "declared": ("declared", "declared_action"),
    "actions": (
        "actions",
        "action_space available_actions valid_actions legal_actions allowed_actions admissible_commands",
    ),
    "done_reason": ("done_reason", "finish_reason stop_reason"),
    "parser": ("parser",),
    "tools": ("tools", "tool_definitions functions available_tools"),
    "arguments": ("arguments", "args tool_arguments tool_args action_input tool_input action_args"),
    "error": (
        "parse_error parsing_error parser_error format_error",
        "error",
        "error_message error_msg exception",
    ),
    "answer_type": ("answer_type",),
    "gold": (
        "gold",
        "gold_answer gold_label ground_truth correct_answer true_answer expected_answer",
        "target",
    ),
}
"""For each part, the names that it goes by, from the surest to the least sure.

`answer` and `label` are left out: each may be the right answer or the model's.
"""
_OF_ONE_STEP = ("thought", "action", "declared", "arguments", "error", "done_reason")
_RANKS = {
    part: {plain_name(name): rank for rank, names in enumerate(ranks) for name in names.split()}
    for part, ranks in _NAMES.items()
}


def candidates(part: str, columns: Iterable[str]) -> list[str]:
    """The columns that are likeliest to hold `part`. More than one means that the user has to choose."""
    ranked = {
        column: _RANKS[part][name] for column in columns if (name := plain_name(column)) in _RANKS[part]
    }
    best = min(ranked.values(), default=0)
    return [column for column, rank in ranked.items() if rank == best]


def is_vague(column: str) -> bool:
    """Whether its name is the least sure of a thought's, and so common in files that are no logs."""
    return _RANKS["thought"].get(plain_name(column)) == len(_NAMES["thought"]) - 1


def is_of_one_step(column: str) -> bool:
    """Whether its name says that it is about one reply, and so cannot hold for several."""
    return any(plain_name(column) in _RANKS[part] for part in _OF_ONE_STEP)


def may_hold_thoughts(column: str, mapping: Mapping[str, str]) -> bool:
    if "thought" in mapping:
        return plain_name(column) in map(plain_name, (mapping["thought"], mapping["thought"].split(".")[0]))
    return plain_name(column) in _RANKS["thought"]
