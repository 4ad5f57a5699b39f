"""Long blocks and cycles."""

import pytest

from dialecta.testing import run_passes


@pytest.mark.parametrize(("distance", "stays"), [(200, False), (300, True)])
@pytest.mark.parametrize("is_between", [True, False])
def test_the_search_around_a_clone_is_limited(distance, stays, is_between):
    stores = f"memref.store %x, {'%copy' if is_between else '%m'}[] : memref<f32> " * distance
    text = run_passes(f"""func.func @f(%m: memref<f32>, %x: f32) {{
      {"" if is_between else stores}
      %copy = bufferization.clone %m : memref<f32> to memref<f32>
      {stores if is_between else "memref.store %x, %copy[] : memref<f32>"}
      memref.dealloc %copy : memref<f32>
      return
    }}""")
    assert ("bufferization.clone" in text) == stays


def test_a_clone_of_a_cycle_of_views_stays():
    assert "bufferization.clone" in run_passes("""
      %a = memref.view %a[%i][%i] : memref<?xi8> to memref<?xi8>
      %i = "toy.make"() : () -> index
      %b = bufferization.clone %a : memref<?xi8> to memref<?xi8>
      "toy.use"(%b) : (memref<?xi8>) -> ()""")
