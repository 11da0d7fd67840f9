"""The top of the page, which is for a reader who knows neither the spec nor statistics."""

MESSAGES = {
    "person": ("person", "người"),
    "people": ("people", "người"),
    "record": ("record", "bản ghi"),
    "records": ("records", "bản ghi"),
}
