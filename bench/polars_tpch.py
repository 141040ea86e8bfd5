"""TPC-H in Polars' own API, with the joins in a good order. Its SQL interface plans these far worse."""
from datetime import date

import polars as pl
from polars import col

REVENUE = col("l_extendedprice") * (1 - col("l_discount"))


def within(name, start, end):
    return col(name).is_between(start, end, closed="left")


def join(left, right, left_key, right_key, how="inner"):
    return left.join(right, left_on=left_key, right_on=right_key, how=how)


def nations(t, *names):
    return t["nation"].filter(col("n_name").is_in(names))


def region(t, name):
    return join(t["nation"], t["region"].filter(r_name=name), "n_regionkey", "r_regionkey")


def q1(t):
    return (t["lineitem"].filter(col("l_shipdate") <= date(1998, 9, 2)).group_by("l_returnflag", "l_linestatus")
            .agg(quantity=col("l_quantity").sum(), price=col("l_extendedprice").sum(), revenue=REVENUE.sum(),
                 charge=(REVENUE * (1 + col("l_tax"))).sum(), mean_quantity=col("l_quantity").mean(),
                 mean_price=col("l_extendedprice").mean(), mean_discount=col("l_discount").mean(), n=pl.len())
            .sort("l_returnflag", "l_linestatus"))


def q2(t):
    parts = t["part"].filter(col("p_size") == 15, col("p_type").str.ends_with("BRASS"))
    suppliers = join(t["supplier"], region(t, "EUROPE"), "s_nationkey", "n_nationkey")
    offers = join(join(t["partsupp"], parts, "ps_partkey", "p_partkey"), suppliers, "ps_suppkey", "s_suppkey")
    return (offers.filter(col("ps_supplycost") == col("ps_supplycost").min().over("ps_partkey"))
            .select("s_acctbal", "s_name", "n_name", "ps_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
            .sort("s_acctbal", "n_name", "s_name", "ps_partkey", descending=[True, False, False, False]).head(100))


def q3(t):
    day = date(1995, 3, 15)
    orders = join(t["orders"].filter(col("o_orderdate") < day), t["customer"].filter(c_mktsegment="BUILDING"), "o_custkey", "c_custkey")
    return (join(t["lineitem"].filter(col("l_shipdate") > day), orders, "l_orderkey", "o_orderkey")
            .group_by("l_orderkey", "o_orderdate", "o_shippriority").agg(revenue=REVENUE.sum())
            .sort("revenue", "o_orderdate", descending=[True, False]).head(10))


def q4(t):
    orders = t["orders"].filter(within("o_orderdate", date(1993, 7, 1), date(1993, 10, 1)))
    late = t["lineitem"].filter(col("l_commitdate") < col("l_receiptdate"))
    return (join(late, orders, "l_orderkey", "o_orderkey").unique(["l_orderkey", "o_orderpriority"])
            .group_by("o_orderpriority").len().sort("o_orderpriority"))


def q5(t):
    customers = join(t["customer"], region(t, "ASIA"), "c_nationkey", "n_nationkey")
    orders = join(t["orders"].filter(within("o_orderdate", date(1994, 1, 1), date(1995, 1, 1))), customers, "o_custkey", "c_custkey")
    items = join(t["lineitem"], orders, "l_orderkey", "o_orderkey")
    return (join(items, t["supplier"], ["l_suppkey", "c_nationkey"], ["s_suppkey", "s_nationkey"])
            .group_by("n_name").agg(revenue=REVENUE.sum()).sort("revenue", descending=True))


def q6(t):
    return (t["lineitem"].filter(within("l_shipdate", date(1994, 1, 1), date(1995, 1, 1)),
                                 col("l_discount").is_between(0.05, 0.07), col("l_quantity") < 24)
            .select((col("l_extendedprice") * col("l_discount")).sum()))


def q7(t):
    both = nations(t, "FRANCE", "GERMANY")
    suppliers = join(t["supplier"], both.rename({"n_name": "seller"}), "s_nationkey", "n_nationkey")
    customers = join(t["customer"], both.rename({"n_name": "buyer"}), "c_nationkey", "n_nationkey")
    items = join(t["lineitem"].filter(within("l_shipdate", date(1995, 1, 1), date(1997, 1, 1))), suppliers, "l_suppkey", "s_suppkey")
    return (join(items, join(t["orders"], customers, "o_custkey", "c_custkey"), "l_orderkey", "o_orderkey")
            .filter(col("seller") != col("buyer")).group_by("seller", "buyer", year=col("l_shipdate").dt.year())
            .agg(revenue=REVENUE.sum()).sort("seller", "buyer", "year"))


def q8(t):
    items = join(t["lineitem"], t["part"].filter(p_type="ECONOMY ANODIZED STEEL"), "l_partkey", "p_partkey")
    items = join(t["orders"].filter(within("o_orderdate", date(1995, 1, 1), date(1997, 1, 1))), items, "o_orderkey", "l_orderkey")
    items = join(items, join(t["customer"], region(t, "AMERICA"), "c_nationkey", "n_nationkey").select("c_custkey"), "o_custkey", "c_custkey")
    items = join(items, join(t["supplier"], t["nation"], "s_nationkey", "n_nationkey"), "l_suppkey", "s_suppkey")
    brazilian = pl.when(n_name="BRAZIL").then(REVENUE).otherwise(0)
    return items.group_by(year=col("o_orderdate").dt.year()).agg(share=brazilian.sum() / REVENUE.sum()).sort("year")


def q9(t):
    offers = join(t["partsupp"], t["part"].filter(col("p_name").str.contains("green", literal=True)), "ps_partkey", "p_partkey")
    offers = join(offers, join(t["supplier"], t["nation"], "s_nationkey", "n_nationkey"), "ps_suppkey", "s_suppkey")
    items = join(t["lineitem"], offers, ["l_partkey", "l_suppkey"], ["ps_partkey", "ps_suppkey"])
    return (join(t["orders"], items, "o_orderkey", "l_orderkey").group_by("n_name", year=col("o_orderdate").dt.year())
            .agg(profit=(REVENUE - col("ps_supplycost") * col("l_quantity")).sum()).sort("n_name", "year", descending=[False, True]))


def q10(t):
    orders = t["orders"].filter(within("o_orderdate", date(1993, 10, 1), date(1994, 1, 1)))
    items = join(t["lineitem"].filter(l_returnflag="R"), orders, "l_orderkey", "o_orderkey")
    return (join(join(t["customer"], items, "c_custkey", "o_custkey"), t["nation"], "c_nationkey", "n_nationkey")
            .group_by("c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment")
            .agg(revenue=REVENUE.sum()).sort("revenue", descending=True).head(20))


def q11(t):
    suppliers = join(t["supplier"], nations(t, "GERMANY"), "s_nationkey", "n_nationkey")
    return (join(t["partsupp"], suppliers, "ps_suppkey", "s_suppkey").group_by("ps_partkey")
            .agg(value=(col("ps_supplycost") * col("ps_availqty")).sum())
            .filter(col("value") > col("value").sum() * 0.0001).sort("value", descending=True))


def q12(t):
    items = t["lineitem"].filter(col("l_shipmode").is_in(["MAIL", "SHIP"]), col("l_commitdate") < col("l_receiptdate"),
                                 col("l_shipdate") < col("l_commitdate"), within("l_receiptdate", date(1994, 1, 1), date(1995, 1, 1)))
    urgent = col("o_orderpriority").is_in(["1-URGENT", "2-HIGH"])
    return (join(t["orders"], items, "o_orderkey", "l_orderkey").group_by("l_shipmode")
            .agg(high=urgent.sum(), low=urgent.not_().sum()).sort("l_shipmode"))


def q13(t):
    orders = t["orders"].filter(~col("o_comment").str.contains("special.*requests")).group_by("o_custkey").len("orders")
    return (join(t["customer"], orders, "c_custkey", "o_custkey", "left").group_by(col("orders").fill_null(0)).len()
            .sort("len", "orders", descending=True))


def q14(t):
    items = t["lineitem"].filter(within("l_shipdate", date(1995, 9, 1), date(1995, 10, 1)))
    promoted = pl.when(col("p_type").str.starts_with("PROMO")).then(REVENUE).otherwise(0)
    return join(items, t["part"], "l_partkey", "p_partkey").select(share=100 * promoted.sum() / REVENUE.sum())


def q15(t):
    best = (t["lineitem"].filter(within("l_shipdate", date(1996, 1, 1), date(1996, 4, 1))).group_by("l_suppkey")
            .agg(revenue=REVENUE.sum()).filter(col("revenue") == col("revenue").max()))
    return join(t["supplier"], best, "s_suppkey", "l_suppkey").select("s_suppkey", "s_name", "s_address", "s_phone", "revenue").sort("s_suppkey")


def q16(t):
    parts = t["part"].filter(col("p_brand") != "Brand#45", ~col("p_type").str.starts_with("MEDIUM POLISHED"),
                             col("p_size").is_in([49, 14, 23, 45, 19, 3, 36, 9]))
    blamed = t["supplier"].filter(col("s_comment").str.contains("Customer.*Complaints"))
    return (join(join(t["partsupp"], parts, "ps_partkey", "p_partkey"), blamed, "ps_suppkey", "s_suppkey", "anti")
            .group_by("p_brand", "p_type", "p_size").agg(n=col("ps_suppkey").n_unique())
            .sort("n", "p_brand", "p_type", "p_size", descending=[True, False, False, False]))


def q17(t):
    items = join(t["lineitem"], t["part"].filter(p_brand="Brand#23", p_container="MED BOX"), "l_partkey", "p_partkey")
    return items.filter(col("l_quantity") < 0.2 * col("l_quantity").mean().over("l_partkey")).select(col("l_extendedprice").sum() / 7)


def q18(t):
    large = t["lineitem"].group_by("l_orderkey").agg(quantity=col("l_quantity").sum()).filter(col("quantity") > 300)
    return (join(t["customer"], join(t["orders"], large, "o_orderkey", "l_orderkey"), "c_custkey", "o_custkey")
            .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "quantity")
            .sort("o_totalprice", "o_orderdate", descending=[True, False]).head(100))


def q19(t):
    def part(brand, size, kind, containers):
        return (col("p_brand") == brand) & col("p_size").is_between(1, size) & col("p_container").is_in([f"{kind} {c}" for c in containers])

    offers = {1: part("Brand#12", 5, "SM", ["CASE", "BOX", "PACK", "PKG"]), 10: part("Brand#23", 10, "MED", ["BAG", "BOX", "PKG", "PACK"]),
              20: part("Brand#34", 15, "LG", ["CASE", "BOX", "PACK", "PKG"])}
    items = t["lineitem"].filter(col("l_shipmode").is_in(["AIR", "AIR REG"]), l_shipinstruct="DELIVER IN PERSON")
    return (join(items, t["part"].filter(pl.any_horizontal(offers.values())), "l_partkey", "p_partkey")
            .filter(pl.any_horizontal(offer & col("l_quantity").is_between(least, least + 10) for least, offer in offers.items()))
            .select(REVENUE.sum()))


def q20(t):
    parts = t["part"].filter(col("p_name").str.starts_with("forest"))
    items = t["lineitem"].filter(within("l_shipdate", date(1994, 1, 1), date(1995, 1, 1)))
    sold = join(items, parts, "l_partkey", "p_partkey").group_by("l_partkey", "l_suppkey").agg(sold=col("l_quantity").sum())
    surplus = join(t["partsupp"], sold, ["ps_partkey", "ps_suppkey"], ["l_partkey", "l_suppkey"]).filter(col("ps_availqty") > 0.5 * col("sold"))
    suppliers = join(t["supplier"], nations(t, "CANADA"), "s_nationkey", "n_nationkey")
    return join(suppliers, surplus, "s_suppkey", "ps_suppkey", "semi").select("s_name", "s_address").sort("s_name")


def q21(t):
    late = col("l_receiptdate") > col("l_commitdate")
    suppliers = join(t["supplier"], nations(t, "SAUDI ARABIA"), "s_nationkey", "n_nationkey")
    waiting = join(t["lineitem"].filter(late), suppliers, "l_suppkey", "s_suppkey")
    waiting = join(t["orders"].filter(o_orderstatus="F"), waiting, "o_orderkey", "l_orderkey").select("o_orderkey", "s_name")
    alone = (join(t["lineitem"], waiting, "l_orderkey", "o_orderkey", "semi").group_by("l_orderkey")
             .agg(suppliers=col("l_suppkey").n_unique(), late=col("l_suppkey").filter(late).n_unique())
             .filter(col("suppliers") > 1, late=1))
    return join(waiting, alone, "o_orderkey", "l_orderkey").group_by("s_name").len().sort("len", "s_name", descending=[True, False]).head(100)


def q22(t):
    customers = (t["customer"].with_columns(code=col("c_phone").str.slice(0, 2))
                 .filter(col("code").is_in(["13", "31", "23", "29", "30", "18", "17"]), col("c_acctbal") > 0))
    rich = customers.filter(col("c_acctbal") > col("c_acctbal").mean())
    return join(rich, t["orders"], "c_custkey", "o_custkey", "anti").group_by("code").agg(pl.len(), col("c_acctbal").sum()).sort("code")


TPCH = {f"q{i}": globals()[f"q{i}"] for i in range(1, 23)}
