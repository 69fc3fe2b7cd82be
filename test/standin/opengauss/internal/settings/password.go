package settings

import (
	"fmt"
	"slices"
	"strings"
)

const specialCharacters = `~!@#$%^&*()-_=+\|[{}];:,<.>/?`

// PasswordKinds counts the kinds of character in a password. Whatever the policy, it may hold no others.
func PasswordKinds(password string) (int, error) {
	kinds := map[string]bool{}
	for _, r := range password {
		switch {
		case 'A' <= r && r <= 'Z':
			kinds["upper"] = true
		case 'a' <= r && r <= 'z':
			kinds["lower"] = true
		case '0' <= r && r <= '9':
			kinds["digit"] = true
		case strings.ContainsRune(specialCharacters, r):
			kinds["special"] = true
		default:
			return 0, complaint("Password cannot contain characters except numbers, alphabetic characters and specified special characters.")
		}
	}
	return len(kinds), nil
}

// CheckPassword applies the default policy (CheckPasswordComplexity in user.cpp).
func CheckPassword(user, password string, shortest, longest int) error {
	reversed := []byte(user)
	slices.Reverse(reversed)
	switch kinds, err := PasswordKinds(password); {
	case len(password) < shortest:
		return complaint(fmt.Sprintf("Password must contain at least %d characters.", shortest))
	case len(password) > longest:
		return complaint(fmt.Sprintf("Password can't contain more than %d characters.", longest))
	case err != nil:
		return err
	case kinds < 3:
		return complaint("Password must contain at least three kinds of characters.")
	case strings.EqualFold(password, user) || strings.EqualFold(password, string(reversed)):
		return complaint("Password should not equal to the rolname, or its reverse.")
	}
	return nil
}

// A complaint is an error in the server's own words, which are whole sentences.
type complaint string

func (c complaint) Error() string { return string(c) }

// Encoding returns the name of an encoding that the stand-in knows, or "".
func Encoding(name string) string {
	return map[string]string{"UTF8": "UTF8", "UTF-8": "UTF8", "SQL_ASCII": "SQL_ASCII"}[strings.ToUpper(name)]
}
