from rings.models.credentials import Identity, SecondFactor
from rings.models.flows import Cluster, Flow, Stack, Step
from rings.models.invitations import Expert, Invitation, Letter, Link
from rings.models.neurons import Neuron, PriceList, Provider
from rings.models.outside import Token, Webhook
from rings.models.people import Membership, Team, User
from rings.models.rings import Ring, Seat
from rings.models.tools import AllowedHost, McpServer, SearchService

__all__ = [
    "AllowedHost",
    "Cluster",
    "Expert",
    "Flow",
    "Identity",
    "Invitation",
    "Letter",
    "Link",
    "McpServer",
    "Membership",
    "Neuron",
    "PriceList",
    "Provider",
    "Ring",
    "SearchService",
    "Seat",
    "SecondFactor",
    "Stack",
    "Step",
    "Team",
    "Token",
    "User",
    "Webhook",
]
