from datetime import timezone

UTC = timezone.utc
MINYEAR = 1
MAXYEAR = 9999
