// Package token checks bearer tokens against their SHA-256 hashes, so that an image need hold no secret.
package token

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"strings"
)

// Variable is the environment variable that holds the hashes, in hexadecimal and separated by commas.
const Variable = "TOKEN_SHA256"

// Hashes are the hashes of the tokens that an agent takes. With no hashes, the agent is open to everyone.
type Hashes [][sha256.Size]byte

// Parse reads the value of [Variable]. An empty value is an error, since it is more likely a
// script's mistake than a wish to be open. The error never quotes the value, which might be a token.
func Parse(value string) (Hashes, error) {
	var hashes Hashes
	for text := range strings.SplitSeq(value, ",") {
		hash, err := hex.DecodeString(strings.TrimSpace(text))
		if err != nil || len(hash) != sha256.Size {
			return nil, fmt.Errorf("%s: hash %d is not 64 hexadecimal digits: want the SHA-256 of each token, parted by commas", Variable, len(hashes)+1)
		}
		hashes = append(hashes, [sha256.Size]byte(hash))
	}
	return hashes, nil
}

// Allow reports whether a request with that Authorization header may go on.
// It compares in constant time.
func (hashes Hashes) Allow(authorization string) bool {
	if len(hashes) == 0 {
		return true
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return false
	}
	given, matches := sha256.Sum256([]byte(token)), 0
	for _, hash := range hashes {
		matches += subtle.ConstantTimeCompare(given[:], hash[:])
	}
	return matches > 0
}
