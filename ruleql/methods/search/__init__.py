"""The best non-redundant short rules, exactly.

`levels` counts premises of plain conditions on bitsets, one length at a time. `numbers` extends those by bounds,
through cubes of counts. Both offer what they find to one `pool`, whose threshold prunes them.
"""
