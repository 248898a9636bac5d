from dataclasses import replace

import numpy as np
from made_up import after, gps_track

import truepath as tp
from truepath.outputs.plot_data import Sketch


def test_a_thinned_sketch_keeps_gaps_brief_trips_and_doubted_fixes():
    fixes = gps_track(hours=np.r_[0:1500, 3000:4500])
    fixes[["lon", "lat"]] = np.random.default_rng(0).normal([10, 60], 1e-5, (3000, 2))
    fixes.loc[700:710, "lat"] += 0.1 * np.sin(np.linspace(0, np.pi, 11))
    sketch = Sketch.of(tp.fit(fixes, model="ctcrw").tracks["a"])
    weight = np.where(np.arange(3000) == 1234, 0.01, 1)
    thin = replace(sketch, fixes=sketch.fixes | {"weight": weight}).thinned(100)

    assert len(thin.path["time"]) <= 100
    assert len(thin.fixes["time"]) == 100
    assert thin.fixes["weight"].min() == 0.01
    assert thin.path["lat"].max() > 60.09
    (cut,) = np.flatnonzero(np.diff(thin.path["segment"]))
    assert list(thin.path["time"][[0, cut, cut + 1, -1]]) == list(
        after([0, 1499, 3000, 4499]).tz_localize(None)
    )
