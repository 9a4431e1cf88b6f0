"""Small pieces of EDN."""

MARK = "{:type :end}\n"


def events(*records):
    """Each is a process, a type, an f and a value, with spaces between."""
    layout = "{{:process {}, :type :{}, :f :{}, :value {}}}\n"
    return "".join(layout.format(*record.split(" ", 3)) for record in records)


def operation(process, f, value, argument=None):
    """It returns as soon as it is called."""
    return events(f"{process} invoke {f} {argument or value}", f"{process} ok {f} {value}")
