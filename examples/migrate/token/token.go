// Package token signs the shop's bearer tokens, as a JWT library would. Both
// builds use it unchanged.
package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
)

// A Signer is the secret with which tokens are signed.
type Signer []byte

// Sign returns a token that names subject.
func (s Signer) Sign(subject string) string {
	mac := hmac.New(sha256.New, s)
	mac.Write([]byte(subject))
	return base64.RawURLEncoding.EncodeToString([]byte(subject)) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Subject returns whom a request's token names.
func (s Signer) Subject(r *http.Request) (string, error) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	encoded, _, _ := strings.Cut(token, ".")
	subject, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || !hmac.Equal([]byte(token), []byte(s.Sign(string(subject)))) {
		return "", errors.New("the token is not valid")
	}
	return string(subject), nil
}
