"""The benchmark's workloads on Polars and pandas: tables.py LIBRARY WORKLOAD INPUT OUTPUT"""

import sys

library, workload, source, target = sys.argv[1:]
KEPT = ["order_id", "date", "customer", "country"]
WIDTHS = {"order_id": 10, "date": 10, "customer": 20, "country": 2, "total": 12}


def with_polars():
    import polars as pl

    if workload == "jsonl-in":
        return pl.scan_ndjson(source).sink_csv(target)
    if workload == "parquet-in":
        return pl.scan_parquet(source).sink_csv(target)
    numbers = {"qty": pl.Int64, "price": pl.Float64} if workload == "orders" else None
    rows = pl.scan_csv(source, infer_schema=False, schema_overrides=numbers)
    if workload == "orders":
        total = (pl.col("qty") * pl.col("price")).round(2).alias("total")
        rows = rows.filter(pl.col("status") != "cancelled").select(*KEPT, total)
    sinks = {"jsonl-out": rows.sink_ndjson, "parquet-out": rows.sink_parquet}
    sinks.get(workload, rows.sink_csv)(target)


def with_pandas():
    import pandas as pd

    text = {"dtype": str, "keep_default_na": False}
    if source.endswith(".xlsx"):
        # Checking an output is not timed, and calamine is much the quicker.
        rows = pd.read_excel(source, engine="calamine" if workload == "to-csv" else "openpyxl", **text)
    elif source.endswith(".xml"):
        rows = pd.read_xml(source, parser="etree", dtype=str)
    elif source.endswith(".txt"):
        rows = pd.read_fwf(source, widths=list(WIDTHS.values()), names=list(WIDTHS), **text)
    elif workload == "orders":
        rows = pd.read_csv(source)
        rows = rows[rows.status != "cancelled"]
        rows = rows[KEPT].assign(total=(rows.qty * rows.price).round(2))
    else:
        rows = pd.read_csv(source)
    if target.endswith(".xlsx"):
        rows.to_excel(target, engine="openpyxl", index=False)
    elif target.endswith(".xml"):
        rows.to_xml(target, parser="etree", index=False)
    else:
        rows.to_csv(target, index=False)


{"polars": with_polars, "pandas": with_pandas}[library]()
