"""One run: each source read once, each statement in turn, and the results put in place."""

import time
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from threading import Thread

from ruleql import __version__
from ruleql.methods.measures import PEOPLE, WEIGHT
from ruleql.model import Spec
from ruleql.results.schema import FORMAT_VERSION
from ruleql.results.writer import Store
from ruleql.sources.catalogue import Catalogue
from ruleql.statements.evaluate import store_judgements
from ruleql.statements.loader import Loader, Progress
from ruleql.statements.privacy import Privacy

_WORTH_WAITING = 10_000_000
"""Bytes of input, past which a run makes sure of its target before it reads them."""


def run(spec: Spec, catalogue: Catalogue, target: Path, keeps_rows: bool, progress: Progress, began: float) -> None:
    if any(rules.method == "search" for rules in spec.rule_sets.values()):
        Thread(target=_load_kernel).start()
    if spec.implications:
        Thread(target=import_module, args=("scipy.special",)).start()
    loader, privacy = Loader(spec, catalogue, progress), Privacy(keeps_rows)
    weighted = any(profile.weight_by for profile in loader.profiles)
    store = Store(catalogue.embedded, target, weighted=weighted, keeps_rows=keeps_rows)
    try:
        if sum(opened.size or 0 for opened in catalogue.opened.values()) > _WORTH_WAITING:
            store.check_target()
        for profile in loader.profiles:
            loader.population(profile)
        for settings in spec.evaluations.values():
            progress(f"Evaluating {settings.profile}")
            profile = spec.profiles[settings.profile]
            judgements = loader.judgements(profile)
            store_judgements(
                store, privacy, loader.population(profile), settings, judgements, loader.decisions(profile)
            )
        if spec.tables:
            store.flush()
            from ruleql.statements.order import run_table_statements

            run_table_statements(spec, loader, store, privacy)
        progress("Storing the results")
        _store_receipt(store, privacy, loader)
        main, *used = spec.files
        store.add(
            "used_specs",
            name=[Path(file.name).name for file in used],
            spec=[privacy.spec_text(file.text) for file in used],
        )
        store.add(
            "run",
            format_version=FORMAT_VERSION,
            ruleql_version=__version__,
            spec=privacy.spec_text(main.text),
            started_at=datetime.fromtimestamp(began, UTC).replace(tzinfo=None),
            seconds=time.time() - began,
            spec_name=Path(main.name).name,
            rows_stored=keeps_rows,
            weighted=weighted,
        )
        for opened in catalogue.opened.values():
            opened.verify_unchanged()
        store.publish()
    finally:
        store.close()


def _load_kernel() -> None:
    """While DuckDB reads the data, the interpreter is free to load numba."""
    from ruleql.methods import kernel

    kernel.load()


def _store_receipt(store: Store, privacy: Privacy, loader: Loader) -> None:
    populations = loader.populations.values()
    rows = {population.profile.source: population.source_rows for population in populations}
    for name in loader.spec.sources:
        opened = loader.catalogue.opened[name]
        count = rows.get(name) or loader.catalogue.rows_read(name)
        location = opened.location if privacy.keeps_rows else Path(opened.location).name
        store.add("sources", source=name, location=location, bytes=opened.size, rows=count)
        store.remark("source", name, privacy.remarks(opened.remarks))
    for population in populations:
        profile = population.profile
        store.add(
            "profiles",
            profile=profile.name,
            source=profile.source,
            objects=population.total[PEOPLE],
            effective=population.total[WEIGHT] if profile.weight_by else None,
            by_feature=loader.settings(profile).by,
        )
        store.remark("profile", profile.name, privacy.remarks(population.remarks))
    for name, remarks in loader.remarks.items():
        store.remark("table", name, remarks)
