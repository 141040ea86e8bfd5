package main

import (
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// fluentQueries restate queries of each suite with the fluent API. DuckDB still runs their SQL.
var fluentQueries = map[string]map[string]fluentQuery{
	"tpch":  {"q1": tpch1, "q3": tpch3, "q5": tpch5, "q6": tpch6, "q10": tpch10, "q12": tpch12, "q14": tpch14, "q19": tpch19},
	"text":  {"json_group": jsonGroup, "json_nested": jsonNested, "json_search": jsonSearch, "json_all": jsonAll},
	"spill": {"group": spillGroup, "sort": spillSort, "join": spillJoin},
}

var col = expr.Col

func date(text string) expr.Column { return expr.Lit(text).Cast("date") }

func hundredths(n int64) decimal.Number {
	return decimal.Number{Unscaled: decimal.FromInt64(n), Scale: 2}
}

func within(column, from, before string) expr.Column {
	return col(column).Ge(date(from)).And(col(column).Lt(date(before)))
}

func same(a, b string) expr.Column { return col(a).Eq(col(b)) }

func revenue() expr.Column { return col("l_extendedprice").Mul(expr.Lit(1).Sub(col("l_discount"))) }

func tpch1(table tables) *frame.DataFrame {
	return table("lineitem").
		Filter(col("l_shipdate").Le(date("1998-09-02"))).
		GroupBy("l_returnflag", "l_linestatus").
		Agg(expr.Sum("l_quantity"), expr.Sum("l_extendedprice"), expr.Sum(revenue()), expr.Sum(revenue().Mul(expr.Lit(1).Add(col("l_tax")))),
			expr.Avg("l_quantity"), expr.Avg("l_extendedprice"), expr.Avg("l_discount"), expr.Count("*")).
		OrderBy("l_returnflag", "l_linestatus")
}

func tpch3(table tables) *frame.DataFrame {
	return table("customer").
		Join(table("orders"), same("c_custkey", "o_custkey")).
		Join(table("lineitem"), same("l_orderkey", "o_orderkey")).
		Filter(col("c_mktsegment").Eq("BUILDING")).
		Filter(col("o_orderdate").Lt(date("1995-03-15")).And(col("l_shipdate").Gt(date("1995-03-15")))).
		GroupBy("l_orderkey", "o_orderdate", "o_shippriority").
		Agg(expr.Sum(revenue()).As("revenue")).
		Select("l_orderkey", "revenue", "o_orderdate", "o_shippriority").
		OrderBy(col("revenue").Desc(), "o_orderdate").
		Limit(10)
}

func tpch5(table tables) *frame.DataFrame {
	return table("customer").
		Join(table("orders"), same("c_custkey", "o_custkey")).
		Join(table("lineitem"), same("l_orderkey", "o_orderkey")).
		Join(table("supplier"), same("l_suppkey", "s_suppkey"), same("c_nationkey", "s_nationkey")).
		Join(table("nation"), same("s_nationkey", "n_nationkey")).
		Join(table("region"), same("n_regionkey", "r_regionkey")).
		Filter(col("r_name").Eq("ASIA").And(within("o_orderdate", "1994-01-01", "1995-01-01"))).
		GroupBy("n_name").
		Agg(expr.Sum(revenue()).As("revenue")).
		OrderBy(col("revenue").Desc())
}

func tpch6(table tables) *frame.DataFrame {
	return table("lineitem").
		Filter(within("l_shipdate", "1994-01-01", "1995-01-01")).
		Filter(col("l_discount").Between(hundredths(5), hundredths(7)).And(col("l_quantity").Lt(24))).
		Agg(expr.Sum(col("l_extendedprice").Mul(col("l_discount"))))
}

func tpch10(table tables) *frame.DataFrame {
	return table("customer").
		Join(table("orders"), same("c_custkey", "o_custkey")).
		Join(table("lineitem"), same("l_orderkey", "o_orderkey")).
		Join(table("nation"), same("c_nationkey", "n_nationkey")).
		Filter(within("o_orderdate", "1993-10-01", "1994-01-01").And(col("l_returnflag").Eq("R"))).
		GroupBy("c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment").
		Agg(expr.Sum(revenue()).As("revenue")).
		Select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment").
		OrderBy(col("revenue").Desc()).
		Limit(20)
}

func tpch12(table tables) *frame.DataFrame {
	urgent := col("o_orderpriority").In("1-URGENT", "2-HIGH")
	return table("orders").
		Join(table("lineitem"), same("o_orderkey", "l_orderkey")).
		Filter(col("l_shipmode").In("MAIL", "SHIP")).
		Filter(col("l_commitdate").Lt(col("l_receiptdate")).And(col("l_shipdate").Lt(col("l_commitdate")))).
		Filter(within("l_receiptdate", "1994-01-01", "1995-01-01")).
		GroupBy("l_shipmode").
		Agg(expr.Sum(expr.When(urgent, 1).Otherwise(0)), expr.Sum(expr.When(urgent.Not(), 1).Otherwise(0))).
		OrderBy("l_shipmode")
}

func tpch14(table tables) *frame.DataFrame {
	promoted := expr.Sum(expr.When(col("p_type").Like("PROMO%"), revenue()).Otherwise(0))
	return table("lineitem").
		Join(table("part"), same("l_partkey", "p_partkey")).
		Filter(within("l_shipdate", "1995-09-01", "1995-10-01")).
		Agg(expr.Lit(hundredths(10000)).Mul(promoted).Div(expr.Sum(revenue())))
}

func tpch19(table tables) *frame.DataFrame {
	offer := func(brand string, quantity, size int, containers ...string) expr.Column {
		return expr.And(col("p_brand").Eq(brand), col("p_container").In(containers),
			col("l_quantity").Between(quantity, quantity+10), col("p_size").Between(1, size))
	}
	return table("lineitem").
		Join(table("part"), same("l_partkey", "p_partkey")).
		Filter(col("l_shipmode").In("AIR", "AIR REG").And(col("l_shipinstruct").Eq("DELIVER IN PERSON"))).
		Filter(expr.Or(
			offer("Brand#12", 1, 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG"),
			offer("Brand#23", 10, 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK"),
			offer("Brand#34", 20, 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG"))).
		Agg(expr.Sum(revenue()))
}

func jsonGroup(table tables) *frame.DataFrame {
	return table("events").GroupBy("kind").Agg(expr.Count("*"), expr.Sum("amount"))
}

func jsonNested(table tables) *frame.DataFrame {
	return table("events").Filter(col("kind").Eq("purchase")).GroupBy("account.country").Agg(expr.Avg("amount"))
}

func jsonSearch(table tables) *frame.DataFrame {
	return table("events").Filter(col("url").Like("%/help/123?%")).Select("id", "url")
}

func jsonAll(table tables) *frame.DataFrame { return table("events") }

func spillGroup(table tables) *frame.DataFrame {
	return table("lineitem").
		GroupBy("l_partkey", "l_shipdate", "l_comment").
		Agg(expr.Sum("l_extendedprice").As("total")).
		Agg(expr.Count("*"), expr.Max("total"))
}

func spillSort(table tables) *frame.DataFrame {
	return table("lineitem").Select("l_orderkey", "l_extendedprice", "l_comment").OrderBy("l_extendedprice", "l_orderkey")
}

func spillJoin(table tables) *frame.DataFrame {
	return table("lineitem").
		Join(table("orders"), same("l_orderkey", "o_orderkey")).
		Agg(expr.Count("*"), expr.Max(expr.Concat("o_comment", "o_clerk", "l_comment")))
}
