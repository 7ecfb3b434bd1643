# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # Debugging
#
# Finding out why, by going back through a run.
#
# Monty has no `breakpoint()`. The playground records a whole run, and you move through it in either direction. Point
# at the snippet below and choose **Debug**. The debugger opens at the error. Press Left to go back a step at a time,
# and watch `count` reach 0.

# %%
def mean(scores: list[int]) -> float:
    count = len([score for score in scores if score > 0])
    return sum(scores) / count

[mean(scores) for scores in [[4, 6], [0, 0]]]
#!> ZeroDivisionError: division by zero

# %% [markdown]
# | To | Do this |
# | --- | --- |
# | Step forwards or back | Right or Left |
# | Step over a call | Down or Up |
# | Go to a line | Click it |
# | Find where a variable last changed | The clock button beside it |
#
# A wrong result has no error to start from. Debug this one, go to the end, and look at `week`: its rows are one and
# the same list, and the debugger says so.

# %%
week = [[0] * 2] * 3
week[0][1] = 5
week
#=> [[0, 5], [0, 5], [0, 5]]

# %% [markdown]
# In the exercises, press F5 to debug what is in the prompt. Try to see each fault happen before you fix it.

# %% [markdown]
# The debugger's **Diagram** tab draws each object once, with an arrow from every name that holds it. Use it on the next
# exercise: where you expect three lists, you will see three arrows to one.

# %% [markdown] Exercise: one list, held twice
# `group` should put each word under its first letter.
#
# Hint: Step to the first `append`, and see how many values change.
#
# Hint: `dict.fromkeys` gives every key the same list. A dict comprehension makes one for each.
#
# Check:
#     assert group(['ant', 'bee', 'ape', 'cow']) == {'a': ['ant', 'ape'], 'b': ['bee'], 'c': ['cow']}
#     assert group(['yak']) == {'y': ['yak']}
#
# Solution:
#     def group(words: list[str]) -> dict[str, list[str]]:
#         groups = {word[0]: [] for word in words}
#         for word in words:
#             groups[word[0]].append(word)
#         return groups

# %% Exercise: one list, held twice
def group(words: list[str]) -> dict[str, list[str]]:
    groups = dict.fromkeys([word[0] for word in words], [])
    for word in words:
        groups[word[0]].append(word)
    return groups

group(['ant', 'bee', 'ape'])
#=> {'a': ['ant', 'bee', 'ape'], 'b': ['ant', 'bee', 'ape']}

# %% [markdown] Exercise: the item that is skipped
# `unpaid` should give the amounts that are above 0.
#
# Hint: Watch `amount` after the first `remove`.
#
# Hint: Do not change a list while you loop over it. Build a new one.
#
# Check:
#     assert unpaid([0, 0, 5, -1, 0, 3]) == [5, 3]
#     assert unpaid([2, 2]) == [2, 2]
#
# Solution:
#     def unpaid(amounts: list[int]) -> list[int]:
#         return [amount for amount in amounts if amount > 0]

# %% Exercise: the item that is skipped
def unpaid(amounts: list[int]) -> list[int]:
    for amount in amounts:
        if amount <= 0:
            amounts.remove(amount)
    return amounts

unpaid([5, 0, 0, 3])
#=> [5, 0, 3]

# %% [markdown] Exercise: a total that is wrong
# Each order gets 10% off if its own lines come to 100 or more. `revenue` should give 140 here, and has two faults.
#
# Hint: At the end, press the clock button beside `subtotal` until you reach the second order.
#
# Hint: `subtotal` must start again for each order. Then look at an order of exactly 100.
#
# Check:
#     assert revenue([[60, 40], [50]]) == 140
#     assert revenue([[99], [200], []]) == 279
#
# Solution:
#     def revenue(orders: list[list[int]]) -> int:
#         total = 0
#         for lines in orders:
#             subtotal = sum(lines)
#             if subtotal >= 100:
#                 subtotal -= subtotal // 10
#             total += subtotal
#         return total

# %% Exercise: a total that is wrong
def revenue(orders: list[list[int]]) -> int:
    total = subtotal = 0
    for lines in orders:
        for price in lines:
            subtotal += price
        if subtotal > 100:
            subtotal -= subtotal // 10
        total += subtotal
    return total

revenue([[60, 40], [50]])
#=> 235
