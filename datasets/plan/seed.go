package plan

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"
)

// SecretSeed is the seed that asks for one to be drawn from the operating system.
const SecretSeed = "secret"

// minSecretLength is the fewest characters of a seed that is taken for a secret.
const minSecretLength = 32

var drawnSeed = regexp.MustCompile(`^` + SecretSeed + `-[0-9a-f]{64}$`)

// SetSeed sets the seed that a user has given. For SecretSeed it draws 256 random bits.
func (p *Plan) SetSeed(seed string) {
	p.Seed, p.SeedDrawn = seed, seed == SecretSeed
	if p.SeedDrawn {
		var bits [32]byte
		rand.Read(bits[:])
		p.Seed = fmt.Sprintf("%s-%x", SecretSeed, bits)
	}
}

// HasDrawnSeed reports whether the seed has the form of those that SetSeed draws.
func (p *Plan) HasDrawnSeed() bool { return drawnSeed.MatchString(p.Seed) }

// Guessable reports whether the seed is short enough for someone to guess it.
func (p *Plan) Guessable() bool { return utf8.RuneCountInString(p.Seed) < minSecretLength }

// Secret reports whether the seed must be kept in plan.json alone: it was drawn, or it is long and the run stores deals.
func (p *Plan) Secret() bool {
	storesDeals := slices.ContainsFunc(p.Jobs, func(j Job) bool { return j.Dealt() && j.Keep > 0 })
	return p.HasDrawnSeed() || storesDeals && !p.Guessable()
}

// ShownSeed returns what stands for the seed everywhere but in plan.json: the seed itself or, if that is secret, a
// fingerprint. A fingerprint is short enough to be Guessable, in case someone passes it on as a seed.
func (p *Plan) ShownSeed() string {
	if !p.Secret() {
		return p.Seed
	}
	// The label keeps this hash apart from those that key the random streams.
	sum := sha256.Sum256([]byte("puzzlemill fingerprint\x00" + p.Seed))
	return fmt.Sprintf("fingerprint-%x", sum[:6])
}
