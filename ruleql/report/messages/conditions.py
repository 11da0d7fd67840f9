"""A condition in words, by its operator."""

MESSAGES = {
    "op =": ("{question} is {values}", "{question} là {values}"),
    "op !=": ("{question} is not {values}", "{question} không phải là {values}"),
    "op has": ("{question} includes {values}", "{question} có chọn {values}"),
    "op lacks": ("{question} does not include {values}", "{question} không chọn {values}"),
    "op is missing": ("{question} has no answer", "{question} bị bỏ trống"),
    "op is answered": ("{question} has an answer", "{question} có trả lời"),
    "op is empty": ("{question} has nothing chosen", "{question} không chọn gì"),
    "op is unknown": ("{question} is unknown", "{question} không rõ"),
    "op >=": ("{question} is {values} or above", "{question} từ {values} trở lên"),
    "op <=": ("{question} is {values} or below", "{question} từ {values} trở xuống"),
    "op >": ("{question} is above {values}", "{question} trên {values}"),
    "op <": ("{question} is below {values}", "{question} dưới {values}"),
    "bounded": ("{question} is {bound}", "{question} {bound}"),
    "between": ("{question} is {lower} and {upper}", "{question} {lower} và {upper}"),
    "between steps": ("{question} is from {low} to {high}", "{question} từ {low} đến {high}"),
    "bound >=": ("at least {limit}", "từ {limit} trở lên"),
    "bound <=": ("at most {limit}", "không quá {limit}"),
    "bound >": ("over {limit}", "trên {limit}"),
    "bound <": ("under {limit}", "dưới {limit}"),
}
