// Package cookbook shows how everyday tasks of Polars and pandas are done in Glint. Each is an example that runs as a
// test:
//
//   - expressions_test.go: computing columns, conditions, text, lists, structs, missing values, aggregates and windows
//   - transformations_test.go: joins, stacking, pivots, bins and statistics
//   - timeseries_test.go: dates, resampling, rolling windows, filling gaps and time zones
//   - tour_test.go: a first look at a table
//
// The expected outputs come from Polars and pandas: record.py has each task in their words, and writes what they print.
package cookbook
