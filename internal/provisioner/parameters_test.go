package provisioner_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/internal/provisioner"
)

func TestSpellingDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		respell := func(text string) string {
			return rapid.SampledFrom([]string{text, strings.ToUpper(text), strings.ToLower(text), " " + text + "\r\n"}).Draw(t, text)
		}
		n := rapid.Int32Range(1, 99).Draw(t, "n")
		r := provisioner.Parameters{respell("size"): respell(fmt.Sprint(n)), respell("public"): respell("false"), respell("engine"): respell("MySQL"), "empty": "", "other": "x"}.Read()
		got := fmt.Sprint(*r.Int("size", 1, 99), *r.Bool("public"), r.OneOf("engine", "Postgres", "MySQL"), r.Int("empty", 1, 2), r.Rest(), r.Err())
		if want := fmt.Sprint(n, false, "MySQL", nil, provisioner.Parameters{"other": "x"}, nil); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestEveryFaultIsNamed(t *testing.T) {
	r := provisioner.Parameters{"size": "1.5", "public": "yes", "user": "a", "USER": "b"}.Read()
	r.Int("size", 1, 9)
	r.Bool("public")
	r.Raw("user")
	r.Required("image")
	want := `size: "1.5" is not a whole number from 1 to 9
public: "yes" is not one of true, false
user: it is given twice, with different values
image: it is required`
	if got := fmt.Sprint(r.Err()); got != want {
		t.Errorf("got:\n%s", got)
	}
}
