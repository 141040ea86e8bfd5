// Package difftest looks for wrong answers. It generates tables and queries from a seed, and compares Glint's answers
// under different settings with each other and with those of real Spark.
//
//	seed ─> tape of choices ─> query ─┬─> SQL text ─────┬─> Glint, in each mode ─┬─> compare ─> shrink
//	                                  └─> fluent calls ─┘   Spark ───────────────┘
//
// Every query has one right answer, whatever the order of its input: a limit sorts by all columns, and a window that
// counts rows sorts by a key. grammar.txt lists the calls that expressions are made of.
package difftest
