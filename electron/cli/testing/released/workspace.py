# %%
await list_files(), await read_file(path='a.txt')
#=> ({'files': ['a.txt']}, {'content': '1: hello', 'has_more': False})
