// Package frame queries tables of data with Spark's DataFrame API and Spark SQL.
//
//	top := frame.ReadParquet("orders/").
//		Filter(expr.Col("amount").Gt(100)).
//		GroupBy("country").
//		Agg(expr.Sum("amount").As("total")).
//		OrderBy(expr.Col("total").Desc())
//
//	err := top.Show(ctx)
//
// Chained calls only describe a query: they do no I/O and return no error. An action, which is any method that takes
// a context, runs it. Its error names the file and line of the chained call at fault, and matches the conditions of
// package sqlerr under errors.Is.
//
// # Where to start
//
//   - Get a frame: [ReadParquet], [ReadCSV], [ReadJSON], [FromStructs], [SQL], [Table]
//   - Change it: [DataFrame.Filter], [DataFrame.Select], [DataFrame.WithColumn], [DataFrame.GroupBy], [DataFrame.Join]
//   - Run it: [DataFrame.Show], [DataFrame.Collect], [Rows], [DataFrame.Write]
//
// The functions of this package use a default [Session]. [NewSession] makes one with its own settings, views and functions.
// docs/guide.md walks through a first analysis.
package frame
