from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Lower

from rings.errors import BadInput
from rings.text import free_name

# A `Ring` or a `Flow`. They are built on this module, which therefore cannot name them.
RingOrFlow = Any


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email__iexact=username)

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> User:
        user = User(email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> User:
        user = self.create_user(email, password, is_superuser=True, **fields)
        Membership.objects.create(user=user, team=Team.default(), role=Membership.Role.OWNER)
        return user


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField("e-mail", unique=True)
    name = models.CharField(max_length=100, blank=True)
    is_active = models.BooleanField("active", default=True)

    objects: ClassVar[Users] = Users()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="user_email_in_any_case",
                violation_error_message="Someone already has this e-mail address.",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def signature(self) -> str:
        """For e-mails. Anyone can take any name, so the address goes with it."""
        return f"{self.name} ({self.email})" if self.name else self.email

    @cached_property
    def is_staff(self) -> bool:
        """Admin asks this dozens of times a page. Each request loads its user afresh."""
        return self.is_superuser or self.administered().exists()

    def administered(self) -> models.QuerySet[Team]:
        if self.is_superuser:
            return Team.objects.all()
        ranks = (Membership.Role.OWNER, Membership.Role.ADMIN)
        return Team.objects.filter(membership__user=self, membership__role__in=ranks)


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(User, through="Membership", related_name="teams")
    cap_usd = models.DecimalField(
        "monthly cap in US dollars",
        max_digits=10,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text="No call to a model starts once the month's spend reaches this. Empty: no cap.",
    )
    cap_unpriced_calls = models.PositiveIntegerField(
        "monthly cap on calls of unknown price",
        null=True,
        blank=True,
        help_text="They also count in dollars, at a cautious price. Empty: no cap.",
    )
    allow_guests = models.BooleanField(
        default=True, help_text="Members may invite anyone by e-mail to one task."
    )
    allow_shares = models.BooleanField(
        "allow share links", default=True, help_text="Turning this off closes existing links too."
    )
    keep_days = models.PositiveIntegerField(
        "days to keep runs",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(36_500)],
        help_text="A run is deleted for good this long after it ends. Empty: kept for ever.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def default(cls) -> Team:
        """The oldest team, whatever it is called by now."""
        return cls.objects.first() or cls.objects.create(name="default")

    def member_with(self, email: str) -> User | None:
        return self.members.filter(email__iexact=email).first()

    def askables(self) -> dict[str, RingOrFlow]:
        """By key, in the order of their names."""
        found: list[RingOrFlow] = [*self.ring_set.all(), *self.flow_set.all()]
        return {each.key: each for each in sorted(found, key=lambda each: each.name)}

    def free_name(self, wanted: str) -> str:
        """For a new Ring, Stack or Cluster."""
        return free_name(wanted, {each.name for each in self.askables().values()})

    def called(self, name: str) -> RingOrFlow:
        named = {each.name: each for each in self.askables().values()}
        if name not in named:
            known = ", ".join(named) or "none"
            raise BadInput(f"There is no Ring called “{name[:100]}”. There are: {known}.")
        return named[name]

    def ring_called(self, name: str) -> RingOrFlow:
        if ring := self.ring_set.filter(name=self.called(name).name).first():
            return ring
        raise BadInput(f"“{name}” is made of several Rings. Name one of them.")


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        ADMIN = "admin"
        MEMBER = "member"

    team = models.ForeignKey(Team, models.CASCADE)
    user = models.ForeignKey(User, models.CASCADE)
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"

    @property
    def is_admin(self) -> bool:
        return self.role != self.Role.MEMBER


class Named(models.Model):
    """Something of a team's that Ring files and commands call by name."""

    team = models.ForeignKey(Team, models.CASCADE)
    name = models.CharField(
        max_length=64,
        validators=[RegexValidator(r"[\x00-\x1f\x7f]", "A name is one line.", inverse_match=True)],
    )

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_%(class)s_name")]

    def __str__(self) -> str:
        return self.name
