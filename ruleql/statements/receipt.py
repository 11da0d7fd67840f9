"""The receipt: what was read, what was left out, and the run itself."""

import time
from datetime import UTC, datetime
from pathlib import Path

from ruleql import __version__, limits
from ruleql.dataset.changes import changes_between_sources
from ruleql.origins import Stack
from ruleql.results.schema import FORMAT_VERSION
from ruleql.statements.context import Context
from ruleql.text import without_secrets


def store_receipt(context: Context, began: float, weighted: bool) -> None:
    _store_sources(context)
    _store_profiles(context)
    store, (main, *used) = context.store, context.spec.files
    for name, remarks in context.inputs.table_remarks.items():
        store.remark("table", name, remarks)
    for file in used:
        store.add("used_specs", name=Path(file.name).name, spec=without_secrets(file.text))
    store.add(
        "run",
        format_version=FORMAT_VERSION,
        ruleql_version=__version__,
        spec=without_secrets(main.text),
        started_at=datetime.fromtimestamp(began, UTC).replace(tzinfo=None),
        seconds=time.time() - began,
        spec_name=Path(main.name).name,
        rows_stored=store.privacy.keeps_rows,
        weighted=weighted,
        rounded_to=None if store.privacy.keeps_rows else limits.SMALLEST_GROUP,
    )


def _store_sources(context: Context) -> None:
    store, catalogue = context.store, context.inputs.catalogue
    rows = {population.profile.source: population.source_rows for population in context.inputs.populations.values()}
    for name in (name for name, source in context.spec.sources.items() if not isinstance(source.origin, Stack)):
        opened = catalogue.opened[name]
        count = rows.get(name) or catalogue.rows_read(name)
        store.add("sources", source=name, location=opened.location, bytes=opened.size, rows=count)
        store.remark("source", name, opened.remarks)


def _store_profiles(context: Context) -> None:
    for population in context.inputs.populations.values():
        profile = population.profile
        origin = context.spec.sources[profile.source].origin
        singular, plural = profile.called or (None, None)
        context.store.add(
            "profiles",
            profile=profile.name,
            source=", ".join(origin.sources) if isinstance(origin, Stack) else profile.source,
            objects=float(population.total.people),
            effective=float(population.total.weight) if profile.weight_by else None,
            by_feature=context.inputs.settings(profile).by,
            persons=None if profile.cluster_by is None else population.person_sizes[2],
            singular=singular,
            plural=plural,
        )
        context.store.remark("profile", profile.name, population.remarks)
        if profile.is_stacked:
            context.store.remark("profile", profile.name, changes_between_sources(context.inputs.everyone(profile)))
