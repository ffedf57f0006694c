site_name: A site that was here first
site_url: https://example.com/site/
site_dir: public
theme: {name: material, font: false}
validation: {anchors: warn, unrecognized_links: warn, absolute_links: warn}
extra_css: [facet/facet.css]
extra_javascript: [facet/facet.js]
