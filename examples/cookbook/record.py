"""Writes the expected output of each example, as Polars or pandas computes it. Run it in this folder."""

import re
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import polars as pl
import polars.selectors as cs

c = pl.col
trees = pl.read_csv("testdata/trees.csv", try_parse_dates=True)
parks = pl.read_csv("testdata/parks.csv")
river = pl.read_csv("testdata/river.csv", try_parse_dates=True)
pandas_trees = pd.read_csv("testdata/trees.csv")
pandas_river = pd.read_csv("testdata/river.csv", parse_dates=["time"])

tasks = {
    "computeColumns": trees.select("id", slenderness=(c.height / c.girth).round(1), year=c.planted.dt.year()),
    "filterRows": trees.filter(c.height.is_between(10, 25) & c.park.is_in(["Northside", "Hilltop"])).select("id", "height"),
    "conditions": trees.select("id", size=pl.when(c.height > 20).then(pl.lit("tall")).when(c.height > 10).then(pl.lit("medium")).otherwise(pl.lit("other"))),
    "manyColumnsAtOnce": trees.select("id", (pl.col(pl.Float64) * 100).round(9).name.suffix("_cm")).head(3),
    "allColumnsButSome": trees.select(cs.all() - cs.by_name("tags") - cs.matches("^(p|he)")).head(2),
    "acrossColumns": trees.select("id", known=pl.coalesce("height", "girth")),
    "casting": trees.select(c.height.cast(pl.Int32), c.healthy.cast(pl.Int32), c.species.cast(pl.Int32, strict=False)).head(2),
    "text": trees.filter(c.species.str.contains("Birch")).select(c.park.str.to_uppercase(), genus=c.species.str.extract(r"(\w+)$"), letters=c.species.str.len_chars()),
    "lists": trees.with_columns(c.tags.str.split(";")).select(n=c.tags.list.len(), old=c.tags.list.contains("old"), loud=c.tags.list.eval(pl.element().str.to_uppercase()).list.join("+")).head(3),
    "aRowForEachElement": trees.select(c.tags.str.split(";")).explode("tags", empty_as_null=True)["tags"].value_counts().sort("count", "tags", descending=[True, False]),
    "structs": trees.select("id", size=pl.struct("height", "girth")).with_columns(c.size.struct.with_fields(unit=pl.lit("m"))).unnest("size").drop("girth").head(2),
    "missingValues": trees.select("id", c.height.fill_null(0), c.girth.fill_null(c.girth.median())),
    "aggregates": trees.group_by("species", maintain_order=True).agg(pl.len().alias("trees"), pl.col(pl.Float64).max().name.prefix("max_"), healthy_height=c.height.filter(c.healthy).sum()),
    "windows": trees.drop_nulls("height").select("id", rank=c.height.rank("min", descending=True).over("park"), share=(c.height / c.height.sum().over("park")).round(2)),
    "topOfEachGroup": trees.sort("planted").group_by("species", maintain_order=True).head(1).select("species", "planted"),
    "aGoFunction": trees.select(initials=c.species.map_elements(lambda name: re.sub("[^A-Z]", "", name), return_dtype=pl.String)).head(2),
    "joins": trees.join(parks, on="park", how="full", coalesce=True).select("park", "id", "opened").sort("park", "id"),
    "rowsWithoutAMatch": parks.join(trees, on="park", how="anti"),
    "valuesOfAnotherFrame": trees.filter(c.park.is_in(parks.filter(c.hectares > 20)["park"].implode())).select("id"),
    "joinOnAnInequality": trees.join_where(parks.select("opened", newer="park"), c.planted.dt.year() < c.opened).select("id", "newer").sort("id"),
    "stacking": pl.concat([parks.select("park", "opened"), pl.DataFrame([{"park": "Canal Walk", "budget": 90}])], how="diagonal"),
    "pivot": trees.pivot("species", index="park", values="height", aggregate_function="max", sort_columns=True).sort("park"),
    "unpivot": trees.head(2).unpivot(["girth", "height"], index="id", variable_name="measure", value_name="metres").sort("id", "measure"),
    "replacingValues": parks.select(c.park.replace({"Northside": "North", "Riverside": "River"})),
    "bins": trees.select("id", range=c.height.cut([12, 20]), half=c.height.qcut([0.5], labels=["low", "high"])),
    "crosstab": pd.crosstab(pandas_trees.park, pandas_trees.species).reset_index(),
    "correlations": pandas_trees[["id", "height", "girth"]].corr().round(3).reset_index(names="column"),
    "partsOfDates": trees.filter(c.planted >= date(2005, 1, 1)).select(day=c.planted.dt.strftime("%a %-d %b"), quarter=c.planted.dt.quarter(), days=(pl.lit("01.01.2020").str.to_date("%d.%m.%Y") - c.planted).dt.total_days()),
    "resampling": pandas_river.groupby("gauge").resample("1D", on="time")["level"].agg(readings="count", peak="max").reset_index(),
    "upsampling": pandas_river[pandas_river.gauge == "mill"].resample("12h", on="time")["level"].mean().ffill().reset_index(),
    "fillingGaps": river.with_columns(last=c.level.forward_fill().over("gauge"), next=c.level.backward_fill().over("gauge"), line=c.level.interpolate_by("time").over("gauge")).sort("gauge", "time"),
    "rollingWindows": river.drop_nulls().with_columns(recent=c.level.rolling_mean_by("time", "36h").over("gauge"), last_two=c.level.rolling_sum(2, min_samples=1).over("gauge"), smooth=c.level.ewm_mean(alpha=0.5).round(3).over("gauge"), rise=c.level.diff().over("gauge")).sort("gauge", "time"),
    "timeZones": river.filter(c.gauge == "weir").select("time", paris=c.time.dt.replace_time_zone("UTC").dt.convert_time_zone("Europe/Paris")),
    "latestReading": pl.DataFrame({"gauge": ["mill", "weir"], "time": [datetime(2025, 3, 28, 7), datetime(2025, 3, 29, 10)]}).join_asof(river.drop_nulls().sort("time"), on="time", by="gauge", check_sortedness=False).select("gauge", "level"),
    "makingAFrame": pl.DataFrame({"bed": ["roses", "herbs"], "plants": [14, 31]}).with_columns(watered=True),
    "aFirstLook": f"{len(pandas_trees)} {' '.join(pandas_trees.columns)}",
    "summary": pandas_trees[["height", "girth"]].describe().T.drop(columns=["mean", "std"]).astype({"count": int}).round(3).reset_index(names="column"),
    "sortingAndSlicing": pandas_trees.sort_values("height", ascending=False).iloc[1:3][["id", "height"]],
    "oneValue": pandas_trees.park[pandas_trees.height.idxmax()],
    "settingValues": pandas_trees.assign(height=pandas_trees.height.where(pandas_trees.healthy, -1))[["id", "height"]],
    "droppingRows": pandas_trees.dropna(thresh=2, subset=["height", "girth"]).drop_duplicates("species")[["species"]].sort_values("species"),
    "meansOfColumns": pandas_trees.select_dtypes("number").drop(columns="id").mean().round(2).to_frame().T,
    "aFunctionForEachGroup": pandas_trees.groupby("park").girth.apply(lambda group: group.isna().sum()).reset_index(name="unmeasured"),
}


def text(result):
    minutes = "%Y-%m-%d %H:%M"
    if isinstance(result, pl.DataFrame):
        return result.write_csv(datetime_format=minutes)
    if isinstance(result, pd.DataFrame):
        return result.to_csv(index=False, date_format=minutes)
    return result


def with_output(example):
    lines = "".join(f"\t// {line}\n" for line in text(tasks[example["name"]]).splitlines())
    return example["code"] + lines + "}\n"


for path in Path().glob("*_test.go"):
    example = r"(?P<code>func Example_(?P<name>\w+)\(.*?\t// Output:\n).*?^}\n"
    path.write_text(re.sub(example, with_output, path.read_text(), flags=re.S | re.M))
