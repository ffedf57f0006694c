package plan

import (
	"encoding/base64"
	"math"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// respellings lists the ways in which a cloud is known to change a text that it is sent. None
// proves that two texts mean the same.
var respellings = []func(want, got string) bool{
	sameLetters, sameWords, sameQuantity, isInOtherUnit, isNumberForWord,
	sameAddress, sameInstant, isExtended, isShortened, isResolvedAlias, hasOtherComment, isEncoded, isMasked,
}

func mayBeRespelt(want, got string) bool {
	return want == got || want != "" && got != "" && slices.ContainsFunc(respellings, func(explains func(want, got string) bool) bool {
		return explains(want, got)
	})
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// sameLetters passes over case, spaces and punctuation: "West US" and "westus".
func sameLetters(want, got string) bool {
	letters := lettersOf(want)
	return letters != "" && letters == lettersOf(got)
}

// lettersOf keeps the breaks between digits, since 1.11 is not 11.1.
func lettersOf(text string) string {
	var letters []rune
	for _, word := range strings.FieldsFunc(strings.ToLower(text), isSeparator) {
		runes := []rune(word)
		if len(letters) > 0 && unicode.IsDigit(letters[len(letters)-1]) && unicode.IsDigit(runes[0]) {
			letters = append(letters, '.')
		}
		letters = append(letters, runes...)
	}
	return string(letters)
}

// sameWords passes over the order in a text that lists things, and over the layout of JSON and YAML.
func sameWords(want, got string) bool {
	words := func(text string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'{}[]`, r) }))
	}
	yamlMarks := strings.NewReplacer(`":`, " ", ": ", " ", ":\n", " ", "- ", " ")
	return slices.Equal(words(yamlMarks.Replace(want)), words(yamlMarks.Replace(got)))
}

var quantity = regexp.MustCompile(`^([A-Za-z(]*)(\d*\.?\d+) ?([A-Za-z)]*)$`)

// isInOtherUnit reports whether two amounts may be one: "2 GB" and "2048", or "PT1H" and "PT60M".
func isInOtherUnit(want, got string) bool {
	wanted, found := quantity.FindStringSubmatch(want), quantity.FindStringSubmatch(got)
	if wanted == nil || found == nil || wanted[1] != found[1] || wanted[3] == found[3] {
		return false
	}
	a, _ := strconv.ParseFloat(wanted[2], 64) // the expression admits only numbers
	b, _ := strconv.ParseFloat(found[2], 64)
	return slices.Contains([]float64{24, 60, 1000, 1024, 3600, 86400}, max(a, b)/min(a, b))
}

// isNumberForWord allows for a number that the cloud reports as its name, or the reverse: "6" and "tcp".
func isNumberForWord(want, got string) bool {
	stands := func(number, word string) bool {
		_, err := strconv.Atoi(number)
		return err == nil && strings.TrimFunc(word, unicode.IsLetter) == ""
	}
	return stands(want, got) || stands(got, want)
}

// sameQuantity allows for trailing zeros, and for a fraction that was stored in 32 bits.
func sameQuantity(want, got string) bool {
	a, errA := strconv.ParseFloat(want, 64)
	b, errB := strconv.ParseFloat(got, 64)
	return errA == nil && errB == nil && (a == b || a != math.Trunc(a) && float32(a) == float32(b))
}

func sameAddress(want, got string) bool {
	network := func(text string) netip.Prefix {
		if address, err := netip.ParseAddr(text); err == nil {
			return netip.PrefixFrom(address, address.BitLen())
		}
		prefix, _ := netip.ParsePrefix(text) // not valid after an error
		return prefix.Masked()
	}
	return network(want).IsValid() && network(want) == network(got)
}

// sameInstant allows for another zone, for dropped fractions of a second, and for a date that gets a time.
func sameInstant(want, got string) bool {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		a, errA := time.Parse(layout, want)
		if b, errB := time.Parse(time.RFC3339, got); errA == nil && errB == nil {
			return a.Unix() == b.Unix()
		}
	}
	_, err := time.Parse(time.DateOnly, want)
	return err == nil && strings.HasPrefix(got, want)
}

// isExtended reports whether got holds want between separators: "8.0" in "8.0.35", or a name in its ARN.
func isExtended(want, got string) bool { return containsBetweenSeparators(got, want) }

// isShortened reports whether got is a part of a path or an ARN. That is not assumed of other texts, so that a
// change from "web" to "web-2" always counts.
func isShortened(want, got string) bool {
	return strings.HasPrefix(want, "arn:") && !strings.HasPrefix(got, "arn:") && containsBetweenSeparators(want, got) ||
		strings.HasSuffix(want, "/"+got)
}

func containsBetweenSeparators(whole, part string) bool {
	whole, part = strings.ToLower(whole), strings.ToLower(part)
	for from := 0; ; from++ {
		i := strings.Index(whole[from:], part)
		if i < 0 {
			return false
		}
		from += i
		before, after := whole[:from], whole[from+len(part):]
		if (before == "" || strings.TrimRightFunc(before, isSeparator) != before) && (after == "" || strings.TrimLeftFunc(after, isSeparator) != after) {
			return true
		}
	}
}

var (
	movingAlias = regexp.MustCompile(`(?i)(^|[:/$@])latest($|[:/])|^\$default$|^(\{\{)?resolve:`)
	namedAlias  = regexp.MustCompile(`(^|:)alias/`)
	madeUpID    = regexp.MustCompile(`(^|[:/])([a-z]+-([0-9a-f]{8}|[0-9a-f]{17})|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)
)

// isResolvedAlias reports whether want may stand for got: "latest" for a version, or a name for an id.
func isResolvedAlias(want, got string) bool {
	if at := movingAlias.FindStringIndex(want); at != nil {
		return !movingAlias.MatchString(got) && (strings.HasPrefix(got, want[:at[0]]) || madeUpID.MatchString(got))
	}
	return madeUpID.MatchString(got) && (namedAlias.MatchString(want) || !strings.ContainsAny(want, "0123456789"))
}

// hasOtherComment reports whether two texts agree up to the end of a long word, such as a public key.
func hasOtherComment(want, got string) bool {
	const long = 64
	upToKey := func(text string) []string {
		words := strings.Fields(text)
		if strings.Contains(strings.TrimSpace(text), "\n") || slices.IndexFunc(words, func(word string) bool { return len(word) >= long }) != 1 {
			return nil
		}
		return words[:2]
	}
	return upToKey(want) != nil && slices.Equal(upToKey(want), upToKey(got))
}

func isEncoded(want, got string) bool {
	encodes := func(encoded, plain string) bool {
		unescaped, err := url.QueryUnescape(encoded)
		unquoted, _ := strconv.Unquote(`"` + encoded + `"`) // DNS names hold octal escapes
		return err == nil && unescaped != encoded && (sameLetters(unescaped, plain) || sameWords(unescaped, plain)) ||
			unquoted != "" && unquoted != encoded && sameLetters(unquoted, plain) || base64.StdEncoding.EncodeToString([]byte(plain)) == encoded
	}
	return encodes(want, got) || encodes(got, want)
}

func isMasked(_, got string) bool { return len(got) >= 3 && strings.Trim(got, "*") == "" }
