# The tests read these paragraphs, and look for each of them on the pages.
resource: lambda.Text
description: &text |
  <script>document.title = "run"</script> and <b>bold</b> and <!-- a comment

  a | b || c \| d \ e

  {{< shortcode >}} {{% other %}} {{ .Site.Title }} {% raw %} {# note #} {: .class } $${braces}

  # not a heading #

  1. not a list

  - not a list *or* _emphasis_ or ~~struck~~ or $math$ or :smile: -- nor dashes...

  [link](javascript:alert(1)) ![image](x.png) [^1] &amp; &#60; <https://example.com>

  > not a quote

  !!! note

  ---

  **Python**

  In code: `a|b` and `<script>` and `{{< x >}}` and `<!--` and `c:\` and `*x*`
notes:
  - {title: "<i>A</i> | {{< title >}}", text: *text}
import: {id: "<A>|{{< B >}}", example: "it's {{< x >}}"}
fields:
  body: {type: string, description: *text, default: "`a` | {{< b >}}", pattern: "^`a`|<b>$"}
examples:
  - title: "Text | with <marks> {{< . >}} #"
    spec: {body: "<b>"}
