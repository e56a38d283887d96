"""The benchmark's workloads on Polars and pandas: tables.py LIBRARY WORKLOAD INPUT OUTPUT

The workload is copy, orders, formulas, rejects or log:PATTERN. The files' extensions give their formats.
"""

import sys

library, workload, source, target = sys.argv[1:]
workload, _, pattern = workload.partition(":")
source_format, target_format = (path.rpartition(".")[2] for path in (source, target))
KEPT = ["order_id", "date", "customer", "country"]
WIDTHS = {"order_id": 10, "date": 10, "customer": 20, "country": 2, "total": 12}


def with_polars():
    import polars as pl

    col = pl.col
    priced = {**dict.fromkeys(KEPT, pl.String), "total": pl.Float64}
    if source_format == "jsonl":
        rows = pl.scan_ndjson(source, schema=priced)
    elif source_format == "json":
        rows = pl.read_json(source, schema=priced).lazy()
    elif source_format == "parquet":
        rows = pl.scan_parquet(source)
    elif source_format == "log":
        rows = pl.scan_lines(source, name="line").select(col("line").str.extract_groups(pattern)).unnest("line")
    else:
        # Only the columns that are computed with, or stored with a type, are converted.
        numbers = {"qty": pl.Int64, "price": pl.Float64}
        types = {"orders": numbers, "rejects": numbers, "formulas": {"date": pl.Date}}.get(workload)
        if target_format == "parquet":
            types = {"order_id": pl.Int64, "date": pl.Date, "total": pl.Float64}
        rows = pl.scan_csv(source, infer_schema=False, schema_overrides=types, ignore_errors=workload == "rejects")

    if workload == "rejects":
        rows = rows.drop_nulls("qty")
    if workload in ("orders", "rejects"):
        rows = rows.filter(col("status") != "cancelled").select(*KEPT, total=(col("qty") * col("price")).round(2))
    if workload == "formulas":
        rows = rows.select(
            "order_id",
            col("customer").str.to_uppercase(),
            code=pl.concat_str("country", col("sku").str.slice(4, 5), separator="-"),
            month=col("date").dt.month(),
            due=col("date") + pl.duration(days=30),
        )

    if target_format == "json":
        rows.collect().write_json(target)
    else:
        {"csv": rows.sink_csv, "jsonl": rows.sink_ndjson, "parquet": rows.sink_parquet}[target_format](target)


def with_pandas():
    import pandas as pd

    text = {"dtype": str, "keep_default_na": False}
    if source_format == "xlsx":
        rows = pd.read_excel(source, engine="calamine")
    elif source_format == "xml":
        rows = pd.read_xml(source, parser="etree", dtype=str)
    elif source_format == "txt":
        rows = pd.read_fwf(source, widths=list(WIDTHS.values()), names=list(WIDTHS), **text)
    elif workload == "orders":
        rows = pd.read_csv(source, usecols=[*KEPT, "qty", "price", "status"])
        rows = rows[rows.status != "cancelled"]
        rows = rows[KEPT].assign(total=(rows.qty * rows.price).round(2))
    else:
        rows = pd.read_csv(source, **(text if target_format == "xml" else {}))

    if target_format == "xlsx":
        rows.to_excel(target, engine="openpyxl", index=False)
    elif target_format == "xml":
        rows.to_xml(target, parser="etree", index=False, root_name="records", row_name="record", pretty_print=False)
    else:
        rows.to_csv(target, index=False)


{"polars": with_polars, "pandas": with_pandas}[library]()
