# /// monty-playground
# format = 2
# ///

# %% [markdown]
# # My lesson
#
# One line that says what it teaches.
#
# Edit this note to give the lesson its title and its text. Run snippets for its examples, put notes between them, and
# choose **Add Exercise** in the Help menu or among the commands. Save it in a folder, and Learn can list that folder.
