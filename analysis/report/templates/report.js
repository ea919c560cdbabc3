// Keeps the reader's choices in the address, so that a reload or a link shows the same advice.
const choices = [...document.querySelectorAll(".choices input")];
const asked = new URLSearchParams(location.search);
for (const choice of choices) {
  if (asked.get(choice.name) === choice.value) choice.checked = true;
  choice.addEventListener("change", () => {
    const address = new URL(location.href);
    for (const each of choices) if (each.checked) address.searchParams.set(each.name, each.value);
    history.replaceState(null, "", address);
    linkEditions();
  });
}
function linkEditions() {
  for (const link of document.querySelectorAll("a[hreflang]")) link.search = location.search;
}
linkEditions();
