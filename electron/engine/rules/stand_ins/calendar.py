from datetime import date

day_name = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
day_abbr = [name[:3] for name in day_name]
month_name = ['', *'January February March April May June July August September October November December'.split()]
month_abbr = [name[:3] for name in month_name]


def isleap(year: int) -> bool:
    return year % (400 if year % 100 == 0 else 4) == 0


def weekday(year: int, month: int, day: int) -> int:
    return date(year, month, day).weekday()


def monthrange(year: int, month: int) -> tuple[int, int]:
    days = 28 + isleap(year) if month == 2 else 30 if month in (4, 6, 9, 11) else 31
    return weekday(year, month, 1), days
