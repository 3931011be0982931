"""From files to tables whose columns have roles.

    grid  = formats.read_grids(path)      the cells as text; nothing is interpreted
    plan  = propose.plan_for(...)         all the guessing, and its doubts
    sheet = Sheet with that plan          no guessing: typed columns, found by role

`tables.TableReader` takes these steps. Each kind of input then has a module that declares its
`Layout` and turns sheets into what an analysis needs. Only `propose` reads headers.
"""
