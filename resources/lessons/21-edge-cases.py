# /// monty-playground
# format = 2
# ///

# %% [stubs]
from typing import NotRequired, TypedDict

class Review(TypedDict):
    stars: int
    author: str | None
    text: NotRequired[str]

REVIEWS: dict[str, list[Review]] = {
    'kettle': [{'stars': 5, 'author': 'Ada', 'text': 'Quick'}, {'stars': 4, 'author': 'Bo', 'text': 'Loud'}],
    'toaster': [{'stars': 2, 'author': None, 'text': 'Burns'}, {'stars': 3, 'author': 'Eli'}],
}

def list_reviews(product: str) -> list[Review]:
    return REVIEWS.get(product, [])

# %% [markdown]
# # Edge cases
#
# The answers that a stub's types allow, and that break your code.
#
# This snippet passes the type check, and runs.

# %%
reviews = list_reviews('kettle')
sum(review['stars'] for review in reviews) / len(reviews)
#-> list_reviews('kettle') => [{'stars': 5, 'author': 'Ada', 'text': 'Quick'}, {'stars': 4, 'author': 'Bo', 'text': 'Loud'}]
#=> 4.5

# %% [markdown]
# Choose **Find edge cases** in that snippet's menu. Copies of it are run against other answers that `list[Review]`
# allows, and each failure is shrunk to its smallest cause: here, an empty list. **Debug** steps through the failure,
# and **Keep as a test** adds it to the session.

# %% [markdown] Exercise: no reviews yet
# Make `rating` give `None` for a product that has no reviews.
#
# Hint: An empty list is false.
#
# Check:
#     assert rating('kettle') == 4.5
#     assert rating('toaster') == 2.5
#     assert rating('whisk') == None
#
# Solution:
#     def rating(product: str) -> float | None:
#         reviews = list_reviews(product)
#         return sum(review['stars'] for review in reviews) / len(reviews) if reviews else None

# %% Exercise: no reviews yet
def rating(product: str) -> float | None:
    reviews = list_reviews(product)
    return sum(review['stars'] for review in reviews) / len(reviews)

rating('kettle')
#-> list_reviews('kettle') => [{'stars': 5, 'author': 'Ada', 'text': 'Quick'}, {'stars': 4, 'author': 'Bo', 'text': 'Loud'}]
#=> 4.5

# %% [markdown]
# The search is only as good as the types. Declare what may be absent with `NotRequired`, and what may be `None`.

# %% [markdown] Exercise: what may be missing
# Make `quotes` leave out a review that has no text, and say `Someone` for one that has no author.
#
# Hint: Find the snippet's edge cases to see the first of the two. The other raises nothing: it gives `'None: Burns'`.
#
# Hint: Use `'text' in review`, and `review['author'] or 'Someone'`.
#
# Check:
#     assert quotes('kettle') == ['Ada: Quick', 'Bo: Loud']
#     assert quotes('toaster') == ['Someone: Burns']
#
# Solution:
#     def quotes(product: str) -> list[str]:
#         reviews = [review for review in list_reviews(product) if 'text' in review]
#         return [f"{review['author'] or 'Someone'}: {review['text']}" for review in reviews]

# %% Exercise: what may be missing
def quotes(product: str) -> list[str]:
    return [f"{review['author']}: {review['text']}" for review in list_reviews(product)]

quotes('kettle')
#-> list_reviews('kettle') => [{'stars': 5, 'author': 'Ada', 'text': 'Quick'}, {'stars': 4, 'author': 'Bo', 'text': 'Loud'}]
#=> ['Ada: Quick', 'Bo: Loud']
