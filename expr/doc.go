// Package expr builds the expressions that data frames filter, compute and aggregate by:
//
//	expr.Col("price").Mul(expr.Col("quantity")).Gt(100)
//	expr.Sum("amount").As("total")
//	expr.Rank().Over(expr.PartitionBy("city").OrderBy("score"))
//
// Each is a [Column]. Where a column is expected, a string names one; where a value is expected, a Go value is a constant.
//
// # Where to start
//
//   - A column, a constant, or SQL: [Col], [Lit], [SQL]
//   - Comparisons and arithmetic: [Column.Eq], [Column.In], [Column.And], [Column.Add] and the other methods of [Column]
//   - Conditions and conversions: [When], [Coalesce], [Column.Cast]
//   - Text and time: [Upper], [Split], [RegexpExtract], [ToDate], [DateTrunc]
//   - Aggregates: [Count], [Sum], [Avg], [CountDistinct], [Column.Where]
//   - Windows and series: [PartitionBy], [Column.Over], [Window.Trailing], [Column.ForwardFill]
//   - Arrays and structs: [Explode], [Transform], [Column.Get], [Column.WithField]
//   - Many columns at once: [Cols], [NumericCols], [ColsMatching], [Column.Suffix]
//
// Every function of Spark SQL has a builder of its name, as Go spells it. "go doc expr.Column" lists them all, and
// docs/functions.md has them by topic.
//
// # For extensions
//
// All that does not return a Column or a [Window] serves analyzer and optimizer rules, and programs can pass over it. A
// Column wraps an immutable tree of [Expr] nodes. The tree starts out unresolved ([Name], [Invoke]), and the analyzer
// replaces those nodes with typed ones ([Attribute], [Call]).
package expr
