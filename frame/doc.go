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
// The functions of this package use a default [Session]. [NewSession] makes one with its own memory limit, settings,
// views and functions.
package frame
