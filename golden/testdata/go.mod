module fixtures // keeps this folder out of the module zip
