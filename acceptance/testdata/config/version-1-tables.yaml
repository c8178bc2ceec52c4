version: 1
models:
  dbo.Growers:
    target: public.farmer
    no_key: true
    where: Region = 'north'
    source_where: Gone = 0
    target_where: gone is false
    decimals: 2
    rules: [trim, Seen=within:2s]
    map_columns: {FullName: name}
  lots:
    rules: {"*": trim, Code: [ignore-case, empty-is-null]}
