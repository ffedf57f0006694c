package names

import (
	"go/token"
	"strings"
)

// Changing this list renames generated identifiers, which breaks users' code.
var initialisms = set(`ACL API ARN AZ CIDR CPU DB DNS EBS EC2 ECS ELB GPU HTML HTTP HTTPS IAM ID IOPS IP
	JSON KMS SQL SSH SSL TCP TLS TTL UDP URI URL UUID VPC XML`)

// GoName returns the exported Go identifier for a name: "subnetIds" is SubnetIDs.
func GoName(name string) string {
	return joinWords(name, func(word string) string {
		upper := strings.ToUpper(word)
		if initialisms[upper] {
			return upper
		}
		if stem := upper[:len(upper)-1]; word[len(word)-1] == 's' && initialisms[stem] {
			return stem + "s"
		}
		return upperFirst(word)
	})
}

// goDerived lists the identifiers that the Go target declares for a resource, beside its types.
func goDerived(name string) []string {
	return []string{
		name, name + "Spec", name + "Outputs", name + "Client", name + "Descriptor",
		"New" + name + "Client", "New" + name + "Driver",
	}
}

var (
	// goMethods are declared on every generated struct, and goRootMembers on specs and outputs.
	goMethods     = set("DeepCopy DeepCopyInto")
	goRootMembers = set("Validate")

	// The go command gives the first five a meaning; the Go target uses the last.
	goReservedPackages = set("main init internal vendor testdata documentation registry")
)

// IsReservedGoPackage reports whether a generated package cannot have the name.
func IsReservedGoPackage(name string) bool {
	return token.IsKeyword(name) || goReservedPackages[name] || isDeviceName(name)
}
