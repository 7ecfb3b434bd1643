#%%
x = "é"
x
#=> 'é'

# %% lines=2
# %% not a marker
x * 2
#=> 'éé'
