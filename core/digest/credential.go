package digest

import (
	"fmt"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/secret"
)

// A CredentialError refuses a digest because a field has a shape that only a credential has.
// It never holds the credential.
type CredentialError struct {
	Kind    string // such as github_token
	Field   string // the JSON path, such as session.locators[2].url
	Offset  int    // in code points from 0, counted after the field's paths are scrubbed
	Session string // the session's key, or "" if the credential is in the key
}

func (e *CredentialError) Error() string {
	message := fmt.Sprintf("%s: credential (%s) at offset %d", e.Field, e.Kind, e.Offset)
	if e.Session == "" {
		return message + "; digest refused"
	}
	return fmt.Sprintf("%s; digest of session %s refused", message, e.Session)
}

// HideCredentials replaces each credential in a stored page by [hidden], and changes nothing else.
func HideCredentials(page string) string { return secret.Redact(page) }

// HideSecrets hides the credentials in a text, and all that [Make] hides in the fields of a page.
func HideSecrets(text string) string {
	text, _ = secret.Hide(secret.Redact(text))
	return text
}
