"""The Gaussian movement models. A new one is a file beside these and an entry in `MODELS`."""

from truepath.models.base import Model, Parameter, RangeModel
from truepath.models.brownian import Brownian
from truepath.models.crw import CorrelatedWalk
from truepath.models.ctcrw import ContinuousCorrelatedWalk
from truepath.models.irw import IntegratedRandomWalk
from truepath.models.ou import OrnsteinUhlenbeck, OrnsteinUhlenbeckForaging

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Brownian(),
        CorrelatedWalk(),
        IntegratedRandomWalk(),
        ContinuousCorrelatedWalk(),
        OrnsteinUhlenbeck(),
        OrnsteinUhlenbeckForaging(),
    )
}

__all__ = ["MODELS", "Model", "Parameter", "RangeModel"]
