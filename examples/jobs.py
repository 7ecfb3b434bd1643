import heapq


class Jobs:
    def __init__(self):
        self.heap = []

    def add(self, urgency, name):
        heapq.heappush(self.heap, (urgency, name))

    @property
    def first(self):
        return self.heap[0][1]

    def in_order(self):
        for _, name in sorted(self.heap):
            yield name


jobs = Jobs()
jobs.add(2, 'write the report')
jobs.add(1, 'fix the build')
print(jobs.first)
print(list(jobs.in_order()))
