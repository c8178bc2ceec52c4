# A schema is checked whole, and always, since a commit that only deletes a file can break it too.
- id: sqlparity-check
  name: sqlparity check
  description: Find broken references in a T-SQL schema. Builds sqlparity once, which needs Go
  language: python
  entry: sqlparity check
  args: [.]
  pass_filenames: false
  always_run: true
- id: sqlparity-check-installed
  name: sqlparity check
  description: Find broken references in a T-SQL schema, with the sqlparity that is on the PATH
  language: system
  entry: sqlparity check
  args: [.]
  pass_filenames: false
  always_run: true
