"""How precise the chapter's own runs were, which decides how closely ours must match them."""

# Only Table 9.1 prints an ESS. For the rest, the chapter's Stan programs were run on simulated
# files of the real ones' size: the draws kept, and the bulk ESS of each row, in the table's order.
_MEASURED = {
    "table_9_2": (10_000, (4589, 2064, 5024, 4977, 3113, 4862, 4858, 4137, 6016, 4500)),
    "table_9_3": (8_000, (3830, 11775, 12137, 12652, 11712)),
    "table_9_4": (8_000, (376, 12580, 11697, 10823, 16022, 13913)),
}
_CHAPTER_DRAWS = 40_000  # 8 chains of 10,000 iterations, half of them warm-up
_MARGIN = 0.5  # the real files may mix less well

ASSUMED_ESS = {
    table: tuple(_MARGIN * ess * _CHAPTER_DRAWS / draws for ess in by_row)
    for table, (draws, by_row) in _MEASURED.items()
}
LARGEST_ESS = {"table_9_1": 6840} | {table: round(max(ess)) for table, ess in ASSUMED_ESS.items()}
