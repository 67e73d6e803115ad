"""A training step of each network in plain PyTorch, at the published size.

Usage: networks.py generators|embedding

These do the work of BenchmarkRound in core/method/generative and BenchmarkStep in core/embed.
They use autograd, PyTorch's fused Adam, and no gradient that a step does not need.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from timing import lap
from torch import Tensor, nn
from torch.nn import functional as F

FEATURES, ATTRIBUTES, HIDDEN, BATCH, CLASSES, CRITIC_STEPS = 2048, 312, 4096, 64, 150, 5
ROWS, LABELS = torch.rand(1024, FEATURES), torch.randint(CLASSES, (1024,))
DESCRIPTIONS = F.normalize(torch.rand(CLASSES, ATTRIBUTES))

type Step = Callable[[], None]


def layers(*sizes: int) -> nn.Sequential:
    """Dense layers with a leaky ReLU between each two."""
    parts: list[nn.Module] = []
    for inputs, outputs in zip(sizes, sizes[1:]):
        dense = nn.Linear(inputs, outputs)
        nn.init.normal_(dense.weight, std=0.02)
        nn.init.zeros_(dense.bias)
        parts += [dense, nn.LeakyReLU(0.2)]
    return nn.Sequential(*parts[:-1])


def adam(module: nn.Module, rate: float = 1e-4, beta1: float = 0.5) -> torch.optim.Adam:
    return torch.optim.Adam(module.parameters(), rate, (beta1, 0.999), fused=True)


def descend(loss: Tensor, *optimisers: torch.optim.Adam) -> None:
    loss.backward()
    for optimiser in optimisers:
        optimiser.step()
        optimiser.zero_grad()


@contextmanager
def frozen(module: nn.Module) -> Iterator[None]:
    module.requires_grad_(False)
    yield
    module.requires_grad_(True)


def draw() -> tuple[Tensor, Tensor, Tensor]:
    picks = torch.randint(len(ROWS), (BATCH,))
    return ROWS[picks], DESCRIPTIONS[LABELS[picks]], LABELS[picks]


def beside(left: Tensor, right: Tensor) -> Tensor:
    return torch.cat([left, right], 1)


def critic_loss(critic: nn.Module, real: Tensor, fake: Tensor, a: Tensor) -> Tensor:
    between = torch.lerp(fake, real, torch.rand(BATCH, 1)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(beside(between, a)).sum(), between, create_graph=True)
    gap = critic(beside(real, a)).mean() - critic(beside(fake, a)).mean()
    return 10 * (slope.norm(dim=1) - 1).square().mean() - gap


def fclswgan() -> Step:
    generator, critic = layers(2 * ATTRIBUTES, HIDDEN, FEATURES).append(nn.ReLU()), layers(FEATURES + ATTRIBUTES, HIDDEN, 1)
    classifier = nn.Linear(FEATURES, CLASSES).requires_grad_(False)
    on_generator, on_critic = adam(generator), adam(critic)

    def step() -> None:
        for _ in range(CRITIC_STEPS):
            x, a, y = draw()
            with torch.no_grad():
                fake = generator(beside(torch.randn_like(a), a))
            descend(critic_loss(critic, x, fake, a), on_critic)
        with frozen(critic):
            fake = generator(beside(torch.randn_like(a), a))
            descend(0.01 * F.cross_entropy(classifier(fake), y) - critic(beside(fake, a)).mean(), on_generator)

    return step


def tfvaegan() -> Step:
    encoder = layers(FEATURES + ATTRIBUTES, HIDDEN, 2 * ATTRIBUTES, 2 * ATTRIBUTES)
    generator, critic = layers(2 * ATTRIBUTES, HIDDEN, FEATURES).append(nn.Sigmoid()), layers(FEATURES + ATTRIBUTES, HIDDEN, 1)
    decoder, feedback = layers(FEATURES, HIDDEN, ATTRIBUTES), layers(HIDDEN, HIDDEN, HIDDEN).append(nn.LeakyReLU(0.2))
    on_encoder, on_generator, on_critic = adam(encoder, beta1=0.9), adam(generator), adam(critic)
    on_decoder, on_feedback = adam(decoder), adam(feedback, 1e-5)

    def encode(x: Tensor, a: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        mean, log_variance = encoder(beside(x, a)).chunk(2, 1)
        return mean + torch.randn_like(mean) * (log_variance / 2).exp(), mean, log_variance

    def generate(z: Tensor, a: Tensor) -> Tensor:
        hidden = generator[:2](beside(z, a))
        with torch.no_grad():
            reading = decoder[:2](generator[2:](hidden))
        return generator[2:](hidden + feedback(reading))

    def decoder_loss(x: Tensor, a: Tensor) -> Tensor:
        error = F.normalize(decoder(x)) - a
        return 0.01 * (error.abs().pow(3).sum(1) / error.norm(dim=1)).mean()

    def step() -> None:
        for _ in range(CRITIC_STEPS):
            x, a, _ = draw()
            descend(decoder_loss(x, a), on_decoder)
            with torch.no_grad():
                fake = generate(encode(x, a)[0], a)
            descend(10 * critic_loss(critic, x, fake, a), on_critic)
        with frozen(critic):
            z, mean, log_variance = encode(x, a)
            fake = generate(z, a)
            divergence = (mean.square() + log_variance.exp() - 1 - log_variance).sum() / 2
            variational = (F.binary_cross_entropy(fake, x, reduction="sum") + divergence) / BATCH
            loss = variational - 10 * critic(beside(fake, a)).mean() + decoder_loss(fake, a)
            descend(loss, on_encoder, on_generator, on_decoder, on_feedback)

    return step


def embedding() -> Step:
    count, batch, words, hidden, size, hardest, margin = 4000, 500, 768, 2048, 512, 10, 0.1
    images, captions = torch.randn(count, FEATURES), torch.randn(count, 2, words)
    towers = nn.ModuleList(
        nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(0.5), nn.Linear(hidden, size), nn.BatchNorm1d(size))
        for inputs in (FEATURES, words)
    )
    optimiser, each = adam(towers, 2e-3, 0.9), torch.arange(2 * batch)
    owner = each // 2

    def distance(similarity: Tensor) -> Tensor:
        return ((2 - 2 * similarity).clamp(min=0) + 1e-4).sqrt()

    def hinge(similarity: Tensor, related: Tensor, anchors: Tensor, positives: Tensor) -> Tensor:
        negatives = similarity.masked_fill(related, -2).topk(hardest).values[anchors]
        return F.relu(margin + distance(similarity[anchors, positives])[:, None] - distance(negatives)).mean()

    own, siblings = owner[:, None] == torch.arange(batch), owner[:, None] == owner

    def step() -> None:
        picks = torch.randperm(count)[:batch]
        x, t = F.normalize(towers[0](images[picks])), F.normalize(towers[1](captions[picks].flatten(0, 1)))
        across = t @ x.T
        # Without classes no image has a positive among the images, so that term is absent, as it is in ours.
        loss = hinge(across.T, own.T, owner, each) + 2 * hinge(across, own, each, owner) + 0.2 * hinge(t @ t.T, siblings, each, each ^ 1)
        descend(loss, optimiser)

    return step


if __name__ == "__main__":
    if sys.argv[1] == "embedding":
        lap("", embedding(), 15)
    else:
        lap("fclswgan", fclswgan(), 3)
        lap("tfvaegan", tfvaegan(), 3)
