# The image of facet-controller. No test builds this file; see docs/kubernetes.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /facet-controller ./cmd/facet-controller

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /facet-controller /facet-controller
USER 65532:65532
ENTRYPOINT ["/facet-controller"]
